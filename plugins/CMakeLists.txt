# Each family lists its shared numerics and its plugins, one line each.
file(GLOB families CONFIGURE_DEPENDS families/*.cmake)
foreach(family IN LISTS families)
    include(${family})
endforeach()
