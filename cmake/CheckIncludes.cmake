# Script: fails if a file in FOLDER includes a folder that is not in ALLOWED (comma-separated), or,
# outside platform/, a header of the operating system.
cmake_minimum_required(VERSION 3.22)
string(REPLACE "," "|" allowed "posewire,${ALLOWED}")
set(system "<(sys/.*|unistd|fcntl|dlfcn|poll|spawn|signal|windows|io)\\.h>|<csignal>")
file(GLOB files ${FOLDER}/*.cpp ${FOLDER}/*.hpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^#include")
  foreach(line IN LISTS lines)
    if(line MATCHES "\"" AND NOT line MATCHES "\"(${allowed})/")
      message(SEND_ERROR "${file}: ${line}: that folder is not beneath this one; "
        "conformance/CMakeLists.txt has their order")
    elseif(line MATCHES "${system}" AND NOT FOLDER MATCHES "/platform$")
      message(SEND_ERROR "${file}: ${line}: calls to the operating system belong in platform/")
    endif()
  endforeach()
endforeach()
