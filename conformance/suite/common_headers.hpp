// What nearly every folder above base/ includes. The build precompiles it; no source includes it.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "protocol/message.hpp"
