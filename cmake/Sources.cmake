# Adds the .cc files of every folder under `parent` to `target`.
#
# Each folder is a unity group. The presets turn unity builds on, because the compiler and
# clang-tidy spend most of their time in the standard headers and then read them once per folder.
function(underpin_add_folders target parent)
  file(GLOB sources CONFIGURE_DEPENDS ${parent}/*/*.cc ${parent}/*/*/*.cc)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
