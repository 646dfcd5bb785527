#include "codec/compression.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <stdexcept>

namespace kartstep {

Bytes compress(ByteView bytes) {
    Bytes frame(ZSTD_compressBound(bytes.size()));
    const std::size_t size =
        ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(size) != 0) {
        throw std::runtime_error{fmt::format("zstd failed: {}", ZSTD_getErrorName(size))};
    }
    frame.resize(size);
    return frame;
}

Result<Bytes> decompress(ByteView frame, std::size_t bytes_max) {
    const unsigned long long claimed = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (claimed == ZSTD_CONTENTSIZE_ERROR || claimed == ZSTD_CONTENTSIZE_UNKNOWN ||
        ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size()) {
        return Problem{"the data is not one zstd frame of a stated size"};
    }
    if (claimed > bytes_max) {
        return Problem{fmt::format("the data unpacks to more than the limit of {} bytes", bytes_max)};
    }
    Bytes bytes(static_cast<std::size_t>(claimed));
    if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size()) {
        return Problem{"the compressed data is damaged"};
    }
    return bytes;
}

}  // namespace kartstep
