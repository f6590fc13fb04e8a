// Shows over its prim what made physics slowest in the last hours. A touch by its owner lists it all.
integer STRIDE = 8;

string describe(list lag, integer at) {
    integer minutes = (llGetUnixTime() - llList2Integer(lag, at)) / 60;
    return (string)minutes + " min ago, " + (string)llRound(llList2Float(lag, at + 1)) + " ms: "
        + llList2String(lag, at + 5) + ", of " + llGetUsername(llList2Key(lag, at + 3));
}

show() {
    list lag = heftGetLag();
    string text = "Physics has had no slow frame.";
    if (lag != []) text = describe(lag, 0);
    llSetText(text, <1, 1, 1>, 1);
}

default {
    state_entry() { show(); llSetTimerEvent(30); }
    timer() { show(); }
    touch_start(integer count) {
        if (llDetectedKey(0) != llGetOwner()) return;
        list lag = heftGetLag();
        integer at;
        for (at = 0; at < llGetListLength(lag); at += STRIDE)
            llOwnerSay(describe(lag, at) + " secondlife:///app/agent/" + llList2String(lag, at + 3) + "/about");
    }
}
