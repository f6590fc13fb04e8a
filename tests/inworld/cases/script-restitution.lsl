// A ball dropped 4 m, with restitution 0.9 on both surfaces, returns to 66% of that if the two are multiplied and 81%
// if they are averaged; air drag takes off a little more. With 0 on both it stays down.
float rebound(float x, float restitution) {
    prim(<x, 0, 0.5>, <3, 3, 1>, surface(0.5, restitution));
    key ball = body(<x, 0, 5.25>, <0.5, 0.5, 0.5>, sphere() + surface(0.5, restitution));
    wait(1.2);
    float top = 0;
    integer i;
    for (i = 0; i < 12; i++) {
        top = larger(top, Z(posOf(ball)) - 1.25);
        wait(FRAME);
    }
    return top / 4;
}

run() {
    between("share of the height regained at 0.9", rebound(0, 0.9), 0.5, 0.84);
    atMost("at 0", rebound(5, 0), 0.02);
}
