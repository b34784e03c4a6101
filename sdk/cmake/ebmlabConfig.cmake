if(NOT TARGET ebmlab::sdk)
    include("${CMAKE_CURRENT_LIST_DIR}/ebmlabSettings.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/ebmlabTargets.cmake")
endif()
