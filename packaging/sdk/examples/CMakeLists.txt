# cmake -S . -B build -DCMAKE_PREFIX_PATH=<the SDK's folder> && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(falling_box C)

find_package(heft @VERSION@ REQUIRED)

add_executable(falling_box falling_box.c)
target_link_libraries(falling_box PRIVATE heft::heft)

add_executable(falling_box_static falling_box.c)
target_link_libraries(falling_box_static PRIVATE heft::static)

# Windows looks for a DLL beside the program.
if(WIN32)
  add_custom_command(TARGET falling_box POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:heft::heft> $<TARGET_FILE_DIR:falling_box>)
endif()
