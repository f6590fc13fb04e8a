// Casts rays without pause.
default
{
    state_entry()
    {
        llSetTimerEvent(0.1);
    }

    timer()
    {
        integer ray;
        for (ray = 0; ray < 100; ++ray) llCastRay(llGetPos(), llGetPos() + <llFrand(9), 0, -20>, []);
    }
}
