# Script: writes OUTPUT, a source file that holds FILES (comma-separated, relative to ROOT).
# They are written as numbers, since MSVC limits the length of a string literal.
string(REPLACE "," ";" files "${FILES}")
set(arrays "")
set(rows "")
foreach(path IN LISTS files)
  string(MAKE_C_IDENTIFIER "${path}" name)
  file(READ ${ROOT}/${path} content HEX)
  string(REPEAT . 64 line)
  string(REGEX REPLACE "(${line})" "\\1\n" content "${content}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," content "${content}")
  string(APPEND arrays "constexpr char ${name}[] = {\n${content}0};\n")
  string(APPEND rows "    {\"${path}\", {${name}, sizeof ${name} - 1}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/embedded.hpp\"

${arrays}
std::span<const posewire::suite::EmbeddedFile> posewire::suite::embedded_files() {
  static constexpr EmbeddedFile kFiles[] = {
${rows}  };
  return kFiles;
}
")
