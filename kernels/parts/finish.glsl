// The end of every kernel that makes a tensor: epilogue, zero padding, store.
// Needs: Sum, the type that the kernel produces; CHANNELS, MASKED, HAS_EPILOGUE, STORES.

Group finish(Place place, uint group, Sum value) {
#if HAS_EPILOGUE || MASKED
  // An epilogue such as ReLU could hide an infinity.
  watch(value);
  Group result = epilogue(place, group, Group(value));
#if MASKED
  result = keep_channels(result, group, CHANNELS, 0);
#endif
#else
  const Sum result = value;
#endif
#if STORES
  output_store(place.pixel, group, result);
#else
  watch(result);
#endif
  return Group(result);
}
