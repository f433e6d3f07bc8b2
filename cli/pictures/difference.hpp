// Measures how two pictures of one size differ in their colours. Alpha does not count.
#pragma once

#include <string>

#include "halation/image.hpp"

namespace halation::cli {

struct Difference {
  double psnr = 0;         ///< In decibels. It is infinite for equal pictures.
  std::size_t pixels = 0;  ///< The count of pixels that differ at all.
  int largest_error = 0;   ///< In levels of 255.
};

Difference difference_of(const Image& first, const Image& second);

/// Returns words such as "41.2 dB, 310 pixels differ by up to 9 levels".
std::string describe(const Difference& difference);

/// Returns a picture that is black where the two agree. Even one level of error is easy to see.
Image difference_picture(const Image& first, const Image& second);

}  // namespace halation::cli
