# Adds the .cc files of the folders that follow `target`, and of their subfolders, to it.
#
# Each folder is a unity group. The presets turn unity builds on, because the compiler and
# clang-tidy spend most of their time in the standard headers and then read them once per folder.
function(underpin_add_folders target)
  list(TRANSFORM ARGN APPEND /*.cc OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
