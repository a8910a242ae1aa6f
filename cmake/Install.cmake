# `cmake --install`, and the .deb and tarball that `cpack` makes.

include(GNUInstallDirs)

# The executable writes its own man page and completions.
function(underpin_install_printed option file destination)
  add_custom_command(TARGET underpin POST_BUILD COMMAND underpin ${option} > ${file})
  install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${destination} ${ARGN})
endfunction()

install(TARGETS underpin)
underpin_install_printed(--man-page underpin.1 ${CMAKE_INSTALL_MANDIR}/man1)
underpin_install_printed(--bash-completion underpin.bash
                         ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME underpin)
underpin_install_printed(--zsh-completion _underpin ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The notices of what is linked in are those of the build machine's packages.
foreach(package libacl1-dev libarchive-dev libbz2-dev libc6-dev libcli11-dev libexpat1-dev libfmt-dev
                liblz4-dev liblzma-dev libre2-dev libstdc++6 libtomlplusplus-dev libzstd-dev
                nettle-dev nlohmann-json3-dev zlib1g-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    string(REGEX REPLACE "-dev$" "" name ${package})
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${name})
  else()
    list(APPEND unknown_licences ${package})
  endif()
endforeach()
# Those notices refer to these texts.
foreach(text GPL-2 GPL-3 LGPL-2.1 LGPL-3)
  if(EXISTS /usr/share/common-licenses/${text})
    install(FILES /usr/share/common-licenses/${text} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences)
  endif()
endforeach()
if(unknown_licences)
  list(JOIN unknown_licences ", " names)
  install(CODE "message(WARNING \"this machine has no licence text for ${names}; add them before you pass underpin on\")")
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME underpin-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The underpin project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Names and repairs the root cause of a failed build or load")
set(CPACK_PACKAGE_DESCRIPTION "One static executable for native ML and HPC software on Linux.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, curl")
include(CPack)
