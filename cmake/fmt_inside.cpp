// fmt's compiled part, for the programs that must start quickly: the shared libfmt would bring the
// shared C++ library back in.
#include <fmt/format-inl.h>

template auto fmt::detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl(locale_ref) -> char;
