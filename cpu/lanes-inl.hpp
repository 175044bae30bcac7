// Highway includes this file once for each instruction set.
#if defined(CAUSALFOLD_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAUSALFOLD_CPU_LANES_INL
#undef CAUSALFOLD_CPU_LANES_INL
#else
#define CAUSALFOLD_CPU_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace causalfold::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Bit i is lane i.
template <class Tag, class Mask>
HWY_INLINE std::uint64_t bits_of(Tag tag, Mask mask) {
  std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  // Loading more bytes than were just stored would stall.
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), (hn::MaxLanes(tag) + 7) / 8);
  return bits;
}

template <class Tag, class Mask, class Visit>
HWY_INLINE void for_each_lane(Tag tag, Mask mask, const Visit& visit) {
  if (hn::AllFalse(tag, mask)) return;
  for (std::uint64_t rest = bits_of(tag, mask); rest != 0; rest &= rest - 1)
    visit(std::countr_zero(rest));
}

}  // namespace causalfold::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
