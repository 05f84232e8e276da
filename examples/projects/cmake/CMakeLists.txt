# A program for this machine, with kernels in C and in MLIR.
#   cmake -B build && cmake --build build && build/demo
cmake_minimum_required(VERSION 3.20)
project(demo C)

include(Vdc.cmake)
set(KERNELS "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "Where the kernels are")

add_executable(demo main.c)
vdc_sources(demo SOURCES "${KERNELS}/saxpy.mlir" "${KERNELS}/gain.c" FLAGS -g)
