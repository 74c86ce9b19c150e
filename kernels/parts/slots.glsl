// Combines values across a workgroup, in a fixed order and at any subgroup size.
// Each thread is one of `slots` that share a `lane`; threads with no slot pass slot >= slots.

shared vec4 slot_low[WORKGROUP];
shared vec4 slot_high[WORKGROUP];

// Every thread of the workgroup must call it, and gets its lane's sum or maximum.
Group combine_slots(Group value, bool maximum, uint lane, uint lanes, uint slot, uint slots) {
  if (slots == 1) return value;
  const uint own = slot * lanes + lane;
  barrier();
  if (slot < slots) {
    slot_low[own] = value[0];
    slot_high[own] = value[1];
  }
  barrier();
  // Four to one in each round, since a barrier costs more than three loads.
  for (uint left = slots; left > 1; left = CEIL_DIV(left, 4)) {
    const uint kept = CEIL_DIV(left, 4);
    if (slot < kept) {
      [[unroll]] for (uint i = 1; i < 4; ++i) {
        if (slot + i * kept >= left) continue;
        const uint at = own + i * kept * lanes;
        const Group other = Group(slot_low[at], slot_high[at]);
        value = maximum ? op_max(value, other) : value + other;
      }
      slot_low[own] = value[0];
      slot_high[own] = value[1];
    }
    barrier();
  }
  return Group(slot_low[lane], slot_high[lane]);
}
