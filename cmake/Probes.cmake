# Builds the CUDA probe, the watcher and the library that sets variables. Sets embedded_probes to a
# source file that defines the functions of system/probe_files.h: one for each of those three,
# and for each other file of probes/.

# The probe is linked dynamically and without the C++ library; probes/cuda.cc says why.
add_executable(cuda_probe probes/cuda.cc)
target_compile_options(cuda_probe PRIVATE -fno-exceptions -fno-sanitize=all -fno-stack-protector
                       -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(cuda_probe PRIVATE -s -fno-sanitize=all -nodefaultlibs
                    -Wl,--wrap=__libc_start_main,--no-as-needed)
target_link_libraries(cuda_probe PRIVATE -l:libdl.so.2 c)

# Its dlopen must end in a jump, whatever the build type; probes/watcher/lookups.cc says why.
file(GLOB watcher_sources CONFIGURE_DEPENDS probes/watcher/*.cc)
add_library(watcher MODULE ${watcher_sources})
set_target_properties(watcher PROPERTIES UNITY_BUILD ON)
target_include_directories(watcher PRIVATE src)
target_compile_options(watcher PRIVATE -O2 -foptimize-sibling-calls -fvisibility=hidden
                       -fno-exceptions -fno-sanitize=all -fno-stack-protector -U_FORTIFY_SOURCE
                       -U_GLIBCXX_ASSERTIONS)
target_link_options(watcher PRIVATE -s -fno-sanitize=all -nodefaultlibs
                    -Wl,--no-undefined,--no-as-needed,-z,now,-z,noseparate-code)
target_link_libraries(watcher PRIVATE -l:libdl.so.2 c gcc)

# Each copy must read its own table, though all export the same name.
add_library(variables MODULE probes/variables.cc)
target_include_directories(variables PRIVATE src)
target_compile_options(variables PRIVATE -O2 -fno-exceptions -fno-sanitize=all -fno-stack-protector
                       -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(variables PRIVATE -s -fno-sanitize=all -nodefaultlibs
                    -Wl,--no-undefined,-Bsymbolic,-z,noseparate-code)
target_link_libraries(variables PRIVATE c gcc)

set(probe_names cuda_program watcher_library variables_library mpi_source nvcc_source frameworks_script
                modules_script sitecustomize_script)
set(probe_files mpi.c nvcc.cu frameworks.py modules.py sitecustomize.py)
list(TRANSFORM probe_files PREPEND ${PROJECT_SOURCE_DIR}/probes/)
list(PREPEND probe_files ${PROJECT_BINARY_DIR}/cuda_probe ${PROJECT_BINARY_DIR}/libwatcher.so
     ${PROJECT_BINARY_DIR}/libvariables.so)

# The labels are global because, on AArch64, all local labels of a section share one GOT entry.
set(text "#include \"system/probe_files.h\"\n")
foreach(name file IN ZIP_LISTS probe_names probe_files)
  string(APPEND text "
asm(R\"(.pushsection .rodata
.global ${name}_begin, ${name}_end
${name}_begin: .incbin \"${file}\"
${name}_end: .popsection)\");
extern \"C\" const char ${name}_begin[], ${name}_end[];
std::string_view underpin::probes::${name}() { return {${name}_begin, ${name}_end}; }
")
endforeach()

set(embedded_probes ${PROJECT_BINARY_DIR}/embedded_probes.cc)
file(CONFIGURE OUTPUT ${embedded_probes} CONTENT "${text}" @ONLY)
set_source_files_properties(${embedded_probes} PROPERTIES OBJECT_DEPENDS "${probe_files}")
