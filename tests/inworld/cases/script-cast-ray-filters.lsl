// One ray goes down through a phantom, a physical box, a shelf and an avatar to the land. Each filter removes just its
// own kind, and hits come nearest first. Each figure spells the hits: 1 phantom, 2 physical, 3 shelf, 4 avatar, 5 land.
list things;

integer found(list options) {
    list hits = ray(<0.02, 0.03, 12>, <0.02, 0.03, -1>, options);
    integer digits = 0;
    integer i;
    for (i = 0; i < llList2Integer(hits, -1); i++)
        digits = 10 * digits + 1 + llListFindList(things, [llList2String(hits, 2 * i)]);
    return digits;
}

run() {
    move(llGetKey(), <5, 0, 10>);
    key shelf = prim(<0, 0, 5>, <2, 2, 0.5>, []);
    things = [(string)prim(<0, 0, 9>, <1, 1, 1>, [PRIM_PHANTOM, TRUE]), (string)body(<0, 0, 5.8>, <1, 1, 1>, []),
              (string)shelf, (string)avatar(ZERO_VECTOR), (string)NULL_KEY];
    wait(2);
    exactly("by default", found([]), 2);
    exactly("all", found([RC_MAX_HITS, 8]), 2345);
    exactly("with phantoms", found([RC_MAX_HITS, 8, RC_DETECT_PHANTOM, TRUE]), 12345);
    exactly("no physical", found([RC_MAX_HITS, 8, RC_REJECT_TYPES, RC_REJECT_PHYSICAL]), 345);
    exactly("no non-physical", found([RC_MAX_HITS, 8, RC_REJECT_TYPES, RC_REJECT_NONPHYSICAL]), 245);
    exactly("no agents", found([RC_MAX_HITS, 8, RC_REJECT_TYPES, RC_REJECT_AGENTS]), 235);
    exactly("no land", found([RC_MAX_HITS, 8, RC_REJECT_TYPES, RC_REJECT_LAND]), 234);
}
