#include <set>

#include "cli/common.hpp"
#include "cli/pictures/difference.hpp"
#include "cli/pictures/picture.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "loader/batch/search.hpp"

namespace halation::cli {
namespace {

FileKind kind_at(const std::string& path) { return os::native_files()->status(path).kind; }

bool is_inside(const std::string& folder, const std::string& path) {
  const auto real = [](const std::string& each) {
    return os::native_files()->canonical(path::normalize(os::absolute_path(each)));
  };
  return path::is_within(real(folder), real(path));
}

void add_pictures(const std::string& folder, std::set<std::string>& names) {
  const std::string top = path::normalize(os::absolute_path(folder));
  for (const std::string& extension : picture_extensions()) {
    for (const std::string& file : loader::find_presets(*os::native_files(), {top}, extension))
      names.insert(path::relative(top, file));
  }
}

// Two pictures that had lost their lower bits could pass as identical.
Result<Image> read_whole(const std::string& path) {
  if (!has_16_bits(path)) return read_picture(path);
  return in_file(
      path, error(Code::Unsupported, "only pictures of 8 bits can be compared, and this has 16"));
}

struct Compare {
  void declare(Arguments& arguments) {
    arguments.add("first", "A", first_path, "A picture, or a folder of them");
    arguments.add("second", "B", second_path, "The picture or folder to compare with A");
    arguments.add("--min-psnr", "DB", least_psnr,
                  "Exit with 1 below this many decibels (default: 50); 'inf' allows no error");
    arguments.add("--out", "DIFF", out,
                  "A picture that shows the errors; or a folder, for each pair that fails");
  }

  Result<double> threshold() const {
    if (least_psnr == "inf") return std::numeric_limits<double>::infinity();
    std::string_view text = least_psnr;
    if (const auto number = consume_double(text); number && text.empty() && *number >= 0)
      return *number;
    return usage_error("--min-psnr takes a number of decibels or 'inf', not '{}'", least_psnr);
  }

  // Prints the verdict after `label`, and returns whether the pictures match.
  Result<bool> compare(const std::string& name, const std::string& label) const {
    const auto in = [&](const std::string& top) {
      return name.empty() ? top : path::join(top, name);
    };
    ASSIGN_OR_RETURN(const Image first, read_whole(in(first_path)));
    ASSIGN_OR_RETURN(const Image second, read_whole(in(second_path)));
    if (first.size != second.size) {
      print_line("{}FAIL, {}x{} against {}x{}", label, first.size.width, first.size.height,
                 second.size.width, second.size.height);
      return false;
    }
    const Difference difference = difference_of(first, second);
    const bool matches = difference.psnr >= *threshold();
    print_line("{}{}{}", label, matches ? "" : "FAIL, ", describe(difference));
    if (out.empty()) return matches;
    if (matches && !name.empty()) {
      os::remove_file(in(out));  // It would show the errors of an earlier run.
      return true;
    }
    ASSIGN_OR_RETURN(const PictureFormat format, format_of(in(out)));
    ASSIGN_OR_RETURN(const std::string bytes, encode(difference_picture(first, second), format));
    RETURN_IF_FAILED(write_output(in(out), bytes));
    return matches;
  }

  Result<ExitStatus> compare_folders() const {
    std::set<std::string> names;
    add_pictures(first_path, names);
    add_pictures(second_path, names);
    if (names.empty())
      return in_file(first_path, error(Code::FileNotFound, "neither folder holds a picture"));
    std::size_t matching = 0;
    for (const std::string& name : names) {
      const bool is_in_first = kind_at(path::join(first_path, name)) != FileKind::Missing;
      if (!is_in_first || kind_at(path::join(second_path, name)) == FileKind::Missing) {
        print_line("{}: FAIL, only in {}", name, is_in_first ? first_path : second_path);
        continue;
      }
      const Result<bool> matches = compare(name, name + ": ");
      if (!matches && is_system_fault(matches.error())) return matches.error();
      if (!matches) print(matches.error());
      matching += matches && *matches ? 1 : 0;
    }
    print_line("{} of {} reach {} dB", matching, count_of(names.size(), "picture"), least_psnr);
    return matching == names.size() ? kDone : kBadInput;
  }

  Result<ExitStatus> run() const {
    RETURN_IF_FAILED(threshold());
    if (!out.empty() && (is_inside(first_path, out) || is_inside(second_path, out)))
      return usage_error("--out must not be among the pictures that are compared");
    const bool has_folders = kind_at(first_path) == FileKind::Folder;
    if (has_folders && kind_at(second_path) == FileKind::Folder) return compare_folders();
    if (const std::string& other = has_folders ? second_path : first_path;
        kind_at(other) == FileKind::Missing)
      return in_file(other, error(Code::FileNotFound, "there is no such picture or folder"));
    if (has_folders || kind_at(second_path) == FileKind::Folder)
      return usage_error("give two pictures or two folders");
    ASSIGN_OR_RETURN(const bool matches, compare("", ""));
    return matches ? kDone : kBadInput;
  }

  std::string first_path;
  std::string second_path;
  std::string least_psnr = "50";
  std::string out;
};

}  // namespace

const Command kCompare{"compare", "Judge whether two pictures, or two folders of them, match",
                       "  halation compare expected.png shaded.png --out errors.png\n"
                       "  halation compare expected/ shaded/ --min-psnr 45",
                       declare<Compare>};

}  // namespace halation::cli
