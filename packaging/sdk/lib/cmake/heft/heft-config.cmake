# Defines heft::heft, the shared library, and heft::static.
if(TARGET heft::heft)
  return()
endif()
get_filename_component(_heft_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(heft::heft SHARED IMPORTED)
set_target_properties(heft::heft PROPERTIES
  IMPORTED_LOCATION "${_heft_prefix}/@SHARED_LIBRARY@"
  INTERFACE_INCLUDE_DIRECTORIES "${_heft_prefix}/include")
if(WIN32)
  set_target_properties(heft::heft PROPERTIES IMPORTED_IMPLIB "${_heft_prefix}/lib/libheft.dll.a")
endif()

string(REPLACE " " ";" _heft_system_libraries "@SYSTEM_LIBRARIES@")
add_library(heft::static STATIC IMPORTED)
set_target_properties(heft::static PROPERTIES
  IMPORTED_LOCATION "${_heft_prefix}/lib/libheft.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_heft_prefix}/include"
  INTERFACE_LINK_LIBRARIES "${_heft_system_libraries}")

unset(_heft_prefix)
unset(_heft_system_libraries)
