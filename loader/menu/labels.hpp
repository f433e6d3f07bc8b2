// Reads the layout that authors draw in their labels, since the format gives them no other way.
#pragma once

#include <string>
#include <string_view>

namespace halation::loader {

struct Label {
  std::string text;  ///< The words, without padding or ornaments.
  bool is_indented = false;
  bool is_framed = false;  ///< It stands in brackets or between marks, as titles do.
  bool is_remark = false;  ///< Its first word is one such as "INFO".
};

Label read_label(std::string_view written);

}  // namespace halation::loader
