#include "shader.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <sstream>

#include "../msl_as_cpp.hpp"

namespace imitation {
namespace {

namespace fs = std::filesystem;

std::vector<Declaration> declarations_in(const std::string& text) {
  static const std::regex kDeclaration(R"(([\w<>]+)&? (\w+) \[\[(\w+)(?:\((\w+)\))?([^\]]*)\]\])");
  std::vector<Declaration> found;
  for (std::sregex_iterator each(text.begin(), text.end(), kDeclaration), end; each != end; ++each)
    found.push_back({(*each)[1], (*each)[2], (*each)[3], (*each)[4], (*each)[5]});
  if (found.size() > kMostMembers)
    throw std::invalid_argument("the stage has too many inputs or outputs");
  return found;
}

std::string between(const std::string& text, const std::string& first, const std::string& last) {
  const std::size_t found = text.find(first);
  if (found == std::string::npos) return "";
  const std::size_t start = found + first.size();
  return text.substr(start, text.find(last, start) - start);
}

Shader read_interface(const std::string& source) {
  Shader shader;
  shader.is_vertex = source.find("\nvertex ") != std::string::npos;
  const std::string signature =
      between(source, shader.is_vertex ? "\nvertex " : "\nfragment ", "\n");
  shader.name = between(signature, " ", "(");
  if (shader.name.empty())
    throw std::invalid_argument("the code has no vertex or fragment function");
  shader.parameters = declarations_in(signature);
  shader.inputs = declarations_in(between(source, "struct " + shader.name + "_in\n", "};"));
  shader.outputs = declarations_in(between(source, "struct " + shader.name + "_out\n", "};"));
  return shader;
}

std::string argument_for(const Declaration& parameter) {
  const std::string& kind = parameter.attribute;
  const std::map<std::string, UInt> slots{
      {"buffer", kBufferSlots}, {"texture", kTextureSlots}, {"sampler", kSamplerSlots}};
  if (slots.contains(kind) && parameter.index() >= slots.at(kind))
    throw std::invalid_argument("'" + kind + "' attribute parameter is out of bounds");
  if (kind == "stage_in") return "in";
  if (kind == "buffer")
    return "*static_cast<const " + parameter.type + "*>(call->buffers[" + parameter.argument + "])";
  if (kind == "position") return "metal::from_value<metal::float4>(call->position)";
  if (kind == "vertex_id" || kind == "front_facing") return "call->" + kind;
  return "{" + parameter.argument + "}";
}

// Returns the functions through which the imitation calls the stage.
std::string glue_for(const Shader& shader) {
  std::ostringstream code;
  code << "#pragma GCC visibility push(default)\nextern \"C\" {\nsize_t imitation_sizes["
       << kBufferSlots << "] = {";
  for (const Declaration& each : shader.parameters) {
    if (each.attribute == "buffer")
      code << "[" << each.argument << "] = sizeof(" << each.type << "), ";
  }
  code << "};\nvoid imitation_run(imitation::Invocation* call) {\nmetal::running = call;\n";
  if (!shader.inputs.empty()) code << shader.name << "_in in;\n";
  for (std::size_t i = 0; i < shader.inputs.size(); ++i)
    code << "in." << shader.inputs[i].name << " = metal::from_value<" << shader.inputs[i].type
         << ">(call->inputs[" << i << "]);\n";
  code << (shader.outputs.empty() ? "" : "const auto out = ") << shader.name << "(";
  for (const Declaration& each : shader.parameters)
    code << (&each == shader.parameters.data() ? "" : ", ") << argument_for(each);
  code << ");\n";
  for (std::size_t i = 0; i < shader.outputs.size(); ++i)
    code << "call->outputs[" << i << "] = metal::to_value(out." << shader.outputs[i].name << ");\n";
  return code.str() + "}\n}\n";
}

std::string read(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

// Returns the file that `command` makes of `code`. Suites that run at once share these files.
std::string built(const std::string& command, const std::string& code) {
  const std::string file =
      IMITATION_CACHE "/" + std::to_string(std::hash<std::string>()(command + code));
  if (fs::exists(file)) return file;
  fs::create_directories(IMITATION_CACHE);
  const std::string draft = file + "-" + std::to_string(gettid());
  std::ofstream(draft + ".cpp") << code;
  const int status = std::system(
      (command + " - -o '" + draft + "' <'" + draft + ".cpp' 2>'" + draft + ".log'").c_str());
  const std::string log = read(draft + ".log");
  fs::remove(draft + ".log");
  fs::remove(draft + ".cpp");
  if (status != 0) throw std::invalid_argument(log.substr(0, 2000));
  fs::rename(draft, file);
  return file;
}

// The digest makes an edit of any header a new file in the cache.
std::string header_with_digest() {
  std::size_t digest = 0;
  for (const auto& file : fs::directory_iterator(IMITATION_LIBRARY))
    digest += std::hash<std::string>()(read(file));
  return "#include \"" IMITATION_LIBRARY "/metal_stdlib\"\n// " + std::to_string(digest) + "\n";
}

}  // namespace

std::shared_ptr<const Shader> Shader::compile(const std::string& source, bool is_fast_math) {
  Shader shader = read_interface(source);
  // The tests' pictures are so small that compiling takes longer than drawing.
  const char* const level =
      std::getenv("HALATION_IMITATION_OPTIMIZES") != nullptr ? " -O1" : " -O0";
  const std::string clang =
      halation::test::kClangForMsl + std::string(level) +
      (is_fast_math ? " -O1 -ffast-math" : " -ffp-contract=off") +
      " -DRUNS -w -fms-extensions -mf16c -fPIC -fvisibility=hidden -fno-exceptions -fno-rtti"
      " -fno-threadsafe-statics -fno-strict-aliasing -fno-math-errno -fwrapv";
  static const std::string kHeader = header_with_digest();
  const std::string header = built(clang + " -Xclang -fno-pch-timestamp -x c++-header", kHeader);
  const std::string file = built(clang + " -shared -nostdlib -include-pch '" + header + "' -x c++",
                                 halation::test::msl_as_cpp(source) + glue_for(shader));

  void* const library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr) throw std::invalid_argument(dlerror());
  shader.run = reinterpret_cast<void (*)(Invocation*)>(dlsym(library, "imitation_run"));
  shader.buffer_sizes = static_cast<const UInt*>(dlsym(library, "imitation_sizes"));
  return std::make_shared<Shader>(std::move(shader));
}

}  // namespace imitation
