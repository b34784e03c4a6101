#include "support/harness.hpp"
