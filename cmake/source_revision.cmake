# cmake -DOUT=FILE -DSOURCES=LIST -P source_revision.cmake: defines halation::source_revision.

foreach(source IN LISTS SOURCES)
  file(SHA1 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 revision "${hashes}")
file(WRITE ${OUT} "#include <string_view>
namespace halation {
std::string_view source_revision() { return \"${revision}\"; }
}
")
