# Script: writes OUTPUT, a source file that holds FILES (comma-separated, relative to ROOT).
string(REPLACE "," ";" files "${FILES}")
set(rows "")
foreach(path IN LISTS files)
  file(READ ${ROOT}/${path} content)
  string(APPEND rows "    {\"${path}\", R\"posewire_file(${content})posewire_file\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/embedded.hpp\"

using namespace std::string_view_literals;

std::span<const posewire::suite::EmbeddedFile> posewire::suite::embedded_files() {
  static constexpr EmbeddedFile kFiles[] = {
${rows}  };
  return kFiles;
}
")
