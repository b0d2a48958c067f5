/* See block_steps.h. A "line" is a row of the block or, once transposed, a column. */

/* The lanes of a line whose bit is clear, in sixteen rows of bits. */
GW_TARGET GW_INLINE V(lanes) V(clear_in)(const uint16_t *rows, int turned, int line) {
    V(lanes) bits = turned ? V(both)(V(load)(rows), V(splat)(gw_lane_bits[line]))
                           : V(both)(V(splat)(rows[line]), V(load)(gw_lane_bits));
    return V(equal)(bits, V(splat)(0));
}

GW_TARGET GW_INLINE V(lanes) V(side_walls)(const gw_step_block *block, int side) {
    return V(clear_in)(block->open, side >> 1, (side & 1) * 15);
}

/* What one move from a line offers the next line toward a side, where the exits say it all. */
GW_TARGET GW_INLINE V(lanes) V(offer_by_exits)(const gw_visit *visit, V(lanes) from, int line, int side, int corners) {
    const int *moves = gw_exits_toward[side];
    V(lanes) best = V(either)(from, V(clear_in)(visit->exits[moves[0]], side >> 1, line));
    if (corners == GW_EIGHT_EXITS) {
        V(lanes) up = V(from_left)(V(either)(from, V(clear_in)(visit->exits[moves[1]], side >> 1, line)));
        V(lanes) down = V(from_right)(V(either)(from, V(clear_in)(visit->exits[moves[2]], side >> 1, line)));
        best = V(least)(best, V(least)(up, down));
    }
    return V(step)(best, V(splat)(0));
}

/* The same as `sweep`, below. */
GW_TARGET static int V(sweep_by_exits)(const gw_visit *visit, V(lanes) *lines, int turned, int corners) {
    V(lanes) changed = V(splat)(0);
    for (int back = 0; back < 2; back++) {
        V(lanes) last = lines[15 * back];
        for (int i = 15 * back, way = back ? -1 : 1; i != 15 * !back; i += way) {
            last = V(least)(lines[i + way], V(offer_by_exits)(visit, last, i, 2 * turned + !back, corners));
            changed = V(either)(changed, V(differ)(last, lines[i + way]));
            lines[i + way] = last;
        }
    }
    return V(any)(changed);
}

/* What one move from a line offers the next line.      from   a b
   The diagonal a -> d passes between b and c.          to     c d     */
GW_TARGET GW_INLINE V(lanes) V(offer)(V(lanes) from, V(lanes) from_walls, V(lanes) to_walls, int corners) {
    if (corners == 2) {
        V(lanes) leaving = V(either)(from, to_walls);
        from = V(least)(from, V(either)(V(least)(V(from_left)(leaving), V(from_right)(leaving)), from_walls));
    } else if (corners == 1) {
        V(lanes) left = V(either)(V(from_left)(from), V(both)(from_walls, V(from_left)(to_walls)));
        V(lanes) right = V(either)(V(from_right)(from), V(both)(from_walls, V(from_right)(to_walls)));
        from = V(least)(from, V(least)(left, right));
    } else if (corners == 0) {
        from = V(least)(from, V(least)(V(from_left)(from), V(from_right)(from)));
    }
    return V(step)(from, to_walls);
}

/* Sweep the lines forward and back, and say whether anything changed. */
GW_TARGET GW_INLINE int V(sweep)(V(lanes) *lines, const V(lanes) *walls, int corners) {
    V(lanes) swept[16], last = lines[0];
    for (int i = 1; i < 16; i++) {
        swept[i - 1] = last;
        last = V(least)(lines[i], V(offer)(last, walls[i - 1], walls[i], corners));
    }
    V(lanes) changed = V(differ)(last, lines[15]);
    lines[15] = last;
    for (int i = 14; i >= 0; i--) {
        last = V(least)(swept[i], V(offer)(last, walls[i + 1], walls[i], corners));
        changed = V(either)(changed, V(differ)(last, lines[i]));
        lines[i] = last;
    }
    return V(any)(changed);
}

/* A constant for each rule, so that the compiler drops the others from the loop. */
GW_TARGET GW_INLINE int V(sweep_by_rule)(V(lanes) *lines, const V(lanes) *walls, int corners) {
    switch (corners) {
    case 0: return V(sweep)(lines, walls, 0);
    case 1: return V(sweep)(lines, walls, 1);
    case 2: return V(sweep)(lines, walls, 2);
    default: return V(sweep)(lines, walls, GW_NO_DIAGONALS);
    }
}

/* Values past the limit become unreached. */
GW_TARGET GW_INLINE V(lanes) V(clip)(V(lanes) line, V(lanes) limit) {
    return V(either)(line, V(differ)(V(equal)(V(least)(line, limit), line), V(splat)(GW_FAR)));
}

GW_TARGET GW_INLINE void V(settle)(gw_visit *visit, int corners) {
    gw_step_block *block = visit->block;
    int32_t *cells = visit->cells;
    const int64_t stride = visit->stride;
    const int32_t base = visit->base;
    const int by_exits = corners >= GW_FOUR_EXITS;
    V(lanes) lines[2][16], walls[2][16]; /* by rows, and by columns */
    V(lanes) limit = V(splat)(visit->limit), at_limit = V(splat)(0);

    /* Were this a constant, the compiler would fill the lines with a slow string instruction. */
    const V(lanes) far = V(splat)((uint16_t)-visit->blank);

    for (int i = 0; i < 16; i++) {
        lines[0][i] = visit->blank ? far : V(narrow)(cells + i * stride, base);
        walls[0][i] = V(clear_in)(block->open, 0, i);
        walls[1][i] = V(clear_in)(block->open, 1, i);
    }
    /* A straight sweep leaves its own direction settled, so one quiet sweep ends it. Diagonals need two. */
    int quiet = 0, quiet_needed = corners == GW_NO_DIAGONALS || corners == GW_FOUR_EXITS ? 1 : 2;
    for (int pass = 0;; pass++) {
        V(lanes) *now = lines[pass & 1];
        int changed = 0;
        if (pass < 2) {
            V(lanes) first = V(least)(now[0], V(load)(block->edge[2 * pass]));
            V(lanes) last = V(least)(now[15], V(load)(block->edge[2 * pass + 1]));
            changed = pass == 0 || V(any)(V(either)(V(differ)(first, now[0]), V(differ)(last, now[15])));
            now[0] = first;
            now[15] = last;
        }
        changed |= by_exits ? V(sweep_by_exits)(visit, now, pass & 1, corners)
                            : V(sweep_by_rule)(now, walls[pass & 1], corners);
        quiet = changed ? 0 : quiet + 1;
        if (quiet == quiet_needed) break;
        V(transpose)(now, lines[~pass & 1]);
    }

    for (int i = 0; i < 16; i++) {
        at_limit = V(either)(at_limit, V(equal)(lines[0][i], limit));
        V(widen)(V(clip)(lines[0][i], limit), base, cells + i * stride, !visit->blank);
    }
    visit->at_limit = V(any)(at_limit);

    for (int side = 0; side < 4; side++) {
        int line = (side & 1) * 15;
        V(lanes) edge = V(clip)(lines[side >> 1][line], limit);
        gw_step_block *other = visit->beside[side];
        V(store)(block->edge[side], edge);
        visit->offered[side] = GW_FAR;
        if (!other) continue;
        V(lanes) known = V(load)(other->edge[side ^ 1]);
        V(lanes) offer = by_exits ? V(offer_by_exits)(visit, edge, line, side, corners)
                                  : V(offer)(edge, walls[side >> 1][line], V(side_walls)(other, side ^ 1), corners);
        V(lanes) best = V(least)(known, V(clip)(offer, limit));
        V(store)(other->edge[side ^ 1], best);
        visit->offered[side] = V(lowest)(V(either)(best, V(equal)(best, known)));
    }
}
