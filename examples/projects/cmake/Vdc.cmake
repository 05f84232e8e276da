# vdc_sources(TARGET SOURCES file... [FLAGS flag...])
# Compiles each file with vdc and links it into TARGET, which can include "NAME.h" for its functions.

find_program(VDC vdc REQUIRED)
set(VDC_TARGET native CACHE STRING "sve, rvv, mve, avx512, avx2 or native")

function(vdc_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;FLAGS")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/vdc/${target}")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS given_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM name)
    set(stem "${folder}/${name}")
    add_custom_command(
      OUTPUT "${stem}.o" "${stem}.h"
      COMMAND "${VDC}" compile "${source}" --target "${VDC_TARGET}" ${given_FLAGS}
              -c -o "${stem}.o" --header "${stem}.h" -MD
      DEPENDS "${source}"
      DEPFILE "${stem}.d"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}.o" "${stem}.h")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
