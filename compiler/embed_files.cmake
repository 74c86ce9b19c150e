# Writes OUTPUT, which defines embedded_files() for the FILES under ROOT.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"compiler/embedded_files.h\"
const std::map<std::string, std::string_view>& ocrc::compiler::embedded_files() {
static const std::map<std::string, std::string_view> files{
${entries}};
return files;
}
")
