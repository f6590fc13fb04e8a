// A ray finds the point and normal on a turned child prim, its link number, and the root's key if asked.
// A ray from inside a prim does not hit it. (The host lists the point before the link number; Second Life after it.)
run() {
    key root = prim(<5, 6, 3>, <1, 1, 1>, []);
    key child = prim(<5, 0, 3>, <2, 4, 2>, turned(0, 0, 30));
    iwLink(root, [child]);
    wait(1);
    list hit = ray(<0, 0, 3>, <10, 0, 3>, [RC_DATA_FLAGS, RC_GET_NORMAL | RC_GET_LINK_NUM]);
    exactly("hits", llList2Integer(hit, -1), 1);
    exactly("it named the child", llList2Key(hit, 0) == child, TRUE);
    exactly("link number", llList2Integer(hit, 2), 2);
    atMost("point off by (m)", llVecDist(llList2Vector(hit, 1) - origin(), <3.845, 0, 3>), 0.01);
    atMost("normal off by", llVecDist(llList2Vector(hit, 3), <-0.866, -0.5, 0>), 0.01);
    exactly("root's key on request",
        llList2Key(ray(<0, 0, 3>, <10, 0, 3>, [RC_DATA_FLAGS, RC_GET_ROOT_KEY]), 0) == root, TRUE);
    exactly("hits by a ray that ends short", llList2Integer(ray(<0, 0, 3>, <3.7, 0, 3>, []), -1), 0);
    exactly("hits from inside", llList2Integer(ray(<5, 0, 3>, <10, 0, 3>, []), -1), 0);
}
