#include <ebmlab/source.hpp>

#include <xxhash.h>

namespace ebmlab {

InputFile InputFile::of(std::string path, std::string_view bytes) {
    return {.path = std::move(path),
            .checksum = fmt::format("xxh3:{:016x}", XXH3_64bits(bytes.data(), bytes.size()))};
}

} // namespace ebmlab
