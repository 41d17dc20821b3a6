/* libhiz for C++17. SPDX-License-Identifier: MIT
 *
 * hiz.h is the reference for every call, constant and field. Here they differ in these ways:
 * - Descriptors hold one another by value, and one that is left empty is not given.
 * - An Array is a buffer or a contiguous range. Ranges give the counts that are left out, and
 *   their sizes are checked. Matrices and transforms are floats or doubles, by their type.
 * - Handles and tickets are Results too. A handle that could not be created is safe to use: its
 *   calls fail with the first cause, and its tickets have every object visible. Nothing throws but
 *   std::bad_alloc.
 */
#ifndef HIZ_HPP
#define HIZ_HPP

#include "hiz.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace hiz
{
using std::size_t;

/* ---- Constants ------------------------------------------------------------------------------- */

/* Xlib has macros named Status and None, so neither is a name in this header. */
/* clang-format off */
enum class StatusCode : hiz_status {
    ok = HIZ_OK, invalid = HIZ_ERROR_INVALID, unsupported = HIZ_ERROR_UNSUPPORTED,
    limit = HIZ_ERROR_LIMIT, memory = HIZ_ERROR_MEMORY, host_state = HIZ_ERROR_HOST_STATE,
    driver = HIZ_ERROR_DRIVER, lost = HIZ_ERROR_LOST, mismatch = HIZ_ERROR_MISMATCH,
    full = HIZ_FULL, pending = HIZ_PENDING, empty = HIZ_EMPTY };
enum class LogLevel : uint32_t { error = HIZ_LOG_ERROR, info = HIZ_LOG_INFO };
enum class Depth : uint32_t { standard = HIZ_DEPTH_STANDARD, reversed = HIZ_DEPTH_REVERSED };
enum class Clip : uint32_t {
    neg_one_to_one = HIZ_CLIP_NEG_ONE_TO_ONE, zero_to_one = HIZ_CLIP_ZERO_TO_ONE };
enum class MatrixLayout : uint32_t {
    column_major = HIZ_MATRIX_COLUMN_MAJOR, row_major = HIZ_MATRIX_ROW_MAJOR };
enum class Encoding : uint32_t {
    default_ = HIZ_ENCODING_DEFAULT, projected = HIZ_ENCODING_PROJECTED, log = HIZ_ENCODING_LOG,
    linear = HIZ_ENCODING_LINEAR };
enum class Source : uint32_t {
    default_ = HIZ_SOURCE_DEFAULT, texture_2d = HIZ_SOURCE_TEXTURE_2D,
    texture_2d_array = HIZ_SOURCE_TEXTURE_2D_ARRAY,
    texture_2d_multisample = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE,
    texture_2d_multisample_array = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY,
    texture_cube_map = HIZ_SOURCE_TEXTURE_CUBE_MAP,
    texture_cube_map_array = HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY,
    renderbuffer = HIZ_SOURCE_RENDERBUFFER, framebuffer = HIZ_SOURCE_FRAMEBUFFER,
    memory = HIZ_SOURCE_MEMORY };
enum class Kind : uint32_t {
    default_ = HIZ_KIND_DEFAULT, hiz = HIZ_KIND_HIZ, nbuffer = HIZ_KIND_NBUFFER };
enum class Extreme : uint32_t {
    default_ = HIZ_EXTREME_DEFAULT, farthest = HIZ_EXTREME_FARTHEST, nearest = HIZ_EXTREME_NEAREST,
    both = HIZ_EXTREME_BOTH };
enum class Mipmap : uint32_t {
    none = HIZ_MIPMAP_NONE, full_size = HIZ_MIPMAP_FULL_SIZE, half_size = HIZ_MIPMAP_HALF_SIZE };
enum class Shape : uint32_t {
    default_ = HIZ_SHAPE_DEFAULT, min_max = HIZ_SHAPE_MIN_MAX,
    center_extent = HIZ_SHAPE_CENTER_EXTENT, sphere = HIZ_SHAPE_SPHERE, sprite = HIZ_SHAPE_SPRITE };
enum class TransformLayout : uint32_t {
    column_major_4x4 = HIZ_TRANSFORM_4X4_COLUMN_MAJOR, row_major_4x4 = HIZ_TRANSFORM_4X4_ROW_MAJOR,
    column_major_3x4 = HIZ_TRANSFORM_3X4_COLUMN_MAJOR,
    row_major_3x4 = HIZ_TRANSFORM_3X4_ROW_MAJOR };
enum class ResultFormat : uint32_t {
    default_ = HIZ_RESULT_DEFAULT, flag = HIZ_RESULT_FLAG, reason = HIZ_RESULT_REASON,
    view_bits = HIZ_RESULT_VIEW_BITS };
enum class Reason : uint32_t {
    none = HIZ_REASON_NONE, visible = HIZ_REASON_VISIBLE, occluded = HIZ_REASON_OCCLUDED,
    outside = HIZ_REASON_OUTSIDE, too_small = HIZ_REASON_TOO_SMALL,
    already_drawn = HIZ_REASON_ALREADY_DRAWN };
enum class Report : uint32_t {
    bad_indices = HIZ_REPORT_BAD_INDICES, bad_ranges = HIZ_REPORT_BAD_RANGES,
    dropped = HIZ_REPORT_DROPPED, clusters = HIZ_REPORT_CLUSTERS, entries = HIZ_REPORT_ENTRIES };
enum class Precision : uint32_t {
    default_ = HIZ_PRECISION_DEFAULT, coarse = HIZ_PRECISION_COARSE, fast = HIZ_PRECISION_FAST,
    tight = HIZ_PRECISION_TIGHT, exact = HIZ_PRECISION_EXACT };

enum class Features : uint32_t {
    subgroups = HIZ_FEATURE_SUBGROUPS, image_atomics = HIZ_FEATURE_IMAGE_ATOMICS };
enum class ContextFlags : uint32_t { no_state_restore = HIZ_CONTEXT_NO_STATE_RESTORE };
enum class ViewFlags : uint32_t {
    flip_y = HIZ_VIEW_FLIP_Y, depth_clamp = HIZ_VIEW_DEPTH_CLAMP,
    keeps_farthest = HIZ_VIEW_KEEPS_FARTHEST };
enum class LodFlags : uint32_t { orthographic = HIZ_LOD_ORTHOGRAPHIC };
enum class ListFlags : uint32_t {
    ordered = HIZ_LIST_ORDERED, one_word_count = HIZ_LIST_ONE_WORD_COUNT };
enum class QueryFlags : uint32_t { late = HIZ_QUERY_LATE };
/* clang-format on */

inline constexpr uint32_t header_version = HIZ_VERSION, free_slot = HIZ_FREE_SLOT,
                          max_mesh_levels = HIZ_MAX_MESH_LEVELS,
                          max_level_clusters = HIZ_MAX_LEVEL_CLUSTERS,
                          totals_words = HIZ_TOTALS_WORDS, report_words = HIZ_REPORT_WORDS;

namespace detail
{
template <bool condition> using Require = std::enable_if_t<condition, int>;
template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);
template <class T>
using RequireFlags =
    Require<is_one_of<T, Features, ContextFlags, ViewFlags, LodFlags, ListFlags, QueryFlags>>;

template <class T> constexpr uint32_t word(T value)
{
    return static_cast<uint32_t>(value);
}
} // namespace detail

template <class Flags, detail::RequireFlags<Flags> = 0> constexpr Flags operator|(Flags a, Flags b)
{
    return static_cast<Flags>(detail::word(a) | detail::word(b));
}

template <class Flags, detail::RequireFlags<Flags> = 0>
constexpr Flags &operator|=(Flags &a, Flags b)
{
    return a = a | b;
}

template <class Flags, detail::RequireFlags<Flags> = 0>
constexpr bool contains(Flags flags, Flags wanted)
{
    return (flags | wanted) == flags;
}

/* ---- Ranges and matrices --------------------------------------------------------------------- */

namespace detail
{
template <template <class> class Expression, class T, class = void>
inline constexpr bool has = false;
template <template <class> class Expression, class T>
inline constexpr bool has<Expression, T, std::void_t<Expression<T>>> = true;

template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> using Data = decltype(std::data(std::declval<T &>()));
template <class T> using Element = std::remove_pointer_t<Data<T>>;
template <class T> using Capacity = decltype(std::declval<T &>().capacity());
template <class T> using ValueType = typename T::value_type;

/* A temporary container would leave a descriptor dangling. A temporary span would not, and it can
 * be told apart because its elements do not become const with it. */
template <class Range>
using RequireLasting = Require<std::is_lvalue_reference_v<Range> ||
                               std::is_same_v<Data<Plain<Range>>, Data<const Plain<Range>>>>;

template <class T>
inline constexpr bool is_stored_in_place =
    !std::is_pointer_v<T> && !std::is_polymorphic_v<T> && !has<Capacity, T>;

template <class T> constexpr bool is_made_of_doubles();

/* An aggregate can be initialised from this only if it starts with a double or a vector of them. */
struct AnyDoubles {
    template <class T, Require<std::is_arithmetic_v<T> || has<ValueType, T>> = 0,
              Require<is_made_of_doubles<T>()> = 0>
    operator T() const;
};
template <class T> using StartsWithDoubles = decltype(T{AnyDoubles{}});

template <class T> constexpr bool is_made_of_doubles()
{
    if constexpr (std::is_array_v<T>)
        return is_made_of_doubles<std::remove_all_extents_t<T>>();
    else if constexpr (has<ValueType, T>)
        return is_made_of_doubles<ValueType<T>>();
    else if constexpr (std::is_aggregate_v<T>)
        return has<StartsWithDoubles, T>;
    else /* A matrix class that names no value_type has only its size to go by. */
        return std::is_same_v<Plain<T>, double> || sizeof(T) == 16 * sizeof(double);
}

template <class T> using Scalar = std::conditional_t<is_made_of_doubles<T>(), double, float>;

class Arguments;
} // namespace detail

/* Stands in for C++20's std::span. */
template <class T> class Span
{
public:
    Span() = default;
    Span(T *first, size_t count) : data_(first), size_(count) {}
    template <class Range, detail::RequireLasting<Range> = 0,
              detail::Require<std::is_convertible_v<detail::Data<Range>, T *>> = 0>
    Span(Range &&range) : Span(std::data(range), std::size(range))
    {
    }

    T *data() const { return data_; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T *begin() const { return data_; }
    T *end() const { return data_ + size_; }
    T &operator[](size_t index) const { return data_[index]; }

private:
    T *data_ = nullptr;
    size_t size_ = 0;
};

struct Buffer {
    uint32_t name{};
    uint32_t stride{};
    uint64_t offset{};
};

/* The number in a VkBuffer or a VkImageView, which are pointers on some platforms. */
struct VulkanHandle {
    VulkanHandle(uint64_t handle = 0) : value(handle) {}
    template <class T> VulkanHandle(T *handle) : value(reinterpret_cast<uintptr_t>(handle)) {}
    uint64_t value;
};

struct VulkanBuffer {
    VulkanHandle buffer{};
    uint64_t size{}; /* of the whole buffer, in bytes */
    uint32_t stride{};
    uint64_t offset{};
};

/* Refers to a buffer, a range, or one member of each struct in a range. An element may also be
 * spread over several of the range's, as a box is over six floats. */
class Array
{
public:
    Array() = default;
    Array(Buffer buffer)
        : c_{sizeof c_, buffer.stride, buffer.offset, nullptr, buffer.name, 0, 0, 0}
    {
    }
    Array(VulkanBuffer in)
        : c_{sizeof c_, in.stride, in.offset, nullptr, 0, 0, in.buffer.value, in.size}
    {
    }

    template <class Range, class T = detail::Element<Range>, detail::RequireLasting<Range> = 0,
              detail::Require<detail::is_stored_in_place<T>> = 0>
    Array(Range &&range)
        : c_{sizeof c_, sizeof(T), 0, std::data(range), 0, 0, 0, 0}, size_(std::size(range)),
          is_range_(true), has_doubles_(detail::is_made_of_doubles<T>())
    {
    }

    template <class Range, class Member, class Struct, detail::RequireLasting<Range> = 0,
              detail::Require<detail::is_stored_in_place<Member>> = 0>
    Array(Range &&range, Member Struct::*member)
        : c_{sizeof c_, sizeof(detail::Element<Range>), 0, std::data(range), 0, 0, 0, 0},
          size_(std::size(range)), is_range_(true), is_member_(true),
          has_doubles_(detail::is_made_of_doubles<Member>())
    {
        static_assert(sizeof(Member) % 4 == 0, "libhiz reads 32-bit words");
        if (size_)
            c_.offset = reinterpret_cast<uintptr_t>(std::addressof(std::data(range)->*member)) -
                        reinterpret_cast<uintptr_t>(c_.memory);
    }

    explicit operator bool() const { return c_.struct_size != 0; }

private:
    friend detail::Arguments;
    hiz_array c_{};
    size_t size_ = 0;
    bool is_range_ = false, is_member_ = false, has_doubles_ = false;
};

/* Copies a matrix for each view: from a type that holds just 16 scalars, from a pointer to 16, or
 * from a range of either matrices or scalars. */
template <class... Scalars> class Matrices
{
    template <class T>
    static constexpr bool is_matrix = detail::is_one_of<detail::Scalar<T>, Scalars...> &&
                                          detail::is_stored_in_place<T> &&
                                      sizeof(T) == 16 * sizeof(detail::Scalar<T>);
    template <class T>
    static constexpr bool is_scalar = detail::is_one_of<detail::Plain<T>, Scalars...>;

public:
    Matrices() = default;

    template <class T, detail::Require<!detail::has<detail::Data, T> && is_matrix<T>> = 0>
    Matrices(const T &matrix) : Matrices(Span<const T>(std::addressof(matrix), 1))
    {
    }

    template <class T,
              detail::Require<std::is_pointer_v<T> && is_scalar<std::remove_pointer_t<T>>> = 0>
    Matrices(const T &first) : Matrices(Span<std::remove_pointer_t<T>>(first, first ? 16 : 0))
    {
    }

    template <class Range, class T = detail::Element<const Range>,
              detail::Require<is_matrix<T> || is_scalar<std::remove_all_extents_t<T>>> = 0>
    Matrices(const Range &range)
        : size_(static_cast<size_t>(std::size(range)) * sizeof(T)),
          has_doubles_(detail::is_made_of_doubles<T>())
    {
        if (size_ && size_ <= sizeof bytes_)
            std::memcpy(bytes_, static_cast<const void *>(std::data(range)), size_);
    }

private:
    friend detail::Arguments;
    static constexpr size_t max_views = 16;
    double bytes_[16 * max_views]{};
    size_t size_ = 0;
    bool has_doubles_ = false;
};

/* ---- Results and handles --------------------------------------------------------------------- */

/* It is true for StatusCode::ok. */
class [[nodiscard]] Result
{
public:
    Result() = default;
    Result(StatusCode code, std::string text) : status_(code), message_(std::move(text)) {}

    explicit operator bool() const { return status_ == StatusCode::ok; }
    StatusCode status() const { return status_; }
    const char *message() const { return message_.c_str(); }

private:
    StatusCode status_ = StatusCode::ok;
    std::string message_;
};

/* The spans are valid until the next ticket from the same ring or pyramid, or until that ends. */
struct [[nodiscard]] Ticket : Result {
    uint32_t count{};
    uint64_t tag{};
    Span<const uint32_t> results{}, indices{};

    /* An object that the ticket does not know is visible. */
    bool is_visible(size_t index) const
    {
        return index >= count || std::binary_search(indices.begin(), indices.end(), index);
    }
};

/* These two hide the C struct's fields that have an enum. */
struct [[nodiscard]] Capabilities : Result, hiz_capabilities {
    Features features{};
};

struct [[nodiscard]] PyramidInfo : Result, hiz_pyramid_info {
    Kind kind{};
    Extreme extremes{};
};

/* clang-format off */
#define HIZ_HPP_FUNCTIONS(X) \
    X(version) X(status_name) X(glsl) X(context_create) X(context_destroy) X(context_abandon) \
    X(context_message) X(context_get_capabilities) X(context_self_test) X(pyramid_create) \
    X(pyramid_destroy) X(pyramid_resize) X(pyramid_invalidate) X(pyramid_get_info) \
    X(pyramid_rebuild) X(pyramid_read_level) X(pyramid_warm_up) X(pyramid_check) X(pyramid_bind) \
    X(query_aabbs) X(query_ranges) X(query_visible) X(query_start) X(query_finish) \
    X(query_casters) X(history_create) X(history_destroy) X(history_replay) X(hierarchy_create) \
    X(hierarchy_destroy) X(readback_create) X(readback_destroy) X(readback_poll) X(readback_wait) \
    X(readback_drop) X(litmap_create) X(litmap_destroy) X(litmap_rebuild) X(litmap_warm_up) \
    X(litmap_bind)
#define HIZ_HPP_MEMBER(name) decltype(&hiz_##name) name{}; /* NOLINT(bugprone-macro-parentheses) */
#define HIZ_HPP_LINK(name) library.name = hiz_##name;
#define HIZ_HPP_COPY(name) name = api.name;

/* The functions of the linked library, or those of an hiz_api from hiz_loader.h. Only linked()
 * refers to the library's symbols, so a program that never calls it need not link to them. */
struct Library {
    HIZ_HPP_FUNCTIONS(HIZ_HPP_MEMBER)

    Library() = default;
    template <class Api, class = decltype(Api::library)>
    Library(const Api &api) { HIZ_HPP_FUNCTIONS(HIZ_HPP_COPY) }
    static Library linked() { Library library; HIZ_HPP_FUNCTIONS(HIZ_HPP_LINK) return library; }
};
/* clang-format on */
#undef HIZ_HPP_FUNCTIONS
#undef HIZ_HPP_MEMBER
#undef HIZ_HPP_LINK
#undef HIZ_HPP_COPY

/* Of a library that did not load, these three give 0 or "". */
inline uint32_t version(const Library &library = Library::linked())
{
    return library.version ? library.version() : 0;
}

inline const char *status_name(StatusCode status, const Library &library = Library::linked())
{
    return library.status_name ? library.status_name(static_cast<hiz_status>(status)) : "";
}

inline const char *glsl(const Library &library = Library::linked())
{
    return library.glsl ? library.glsl() : "";
}

using Log = std::function<void(LogLevel level, const char *message)>;

namespace detail
{
/* A context and the handles made from it share this, so they may be destroyed in any order. */
struct Connection {
    Library library;
    Log log;
    std::shared_ptr<hiz_context> context;
};
} // namespace detail

/* Owns a handle of hiz.h. As a Result, it says why it is empty. */
template <class T> class Handle : public Result
{
public:
    Handle() : Result(StatusCode::invalid, "empty handle") {}
    Handle(Handle &&other) noexcept { *this = std::move(other); }
    Handle &operator=(Handle &&other) noexcept
    {
        Result::operator=(std::exchange<Result>(other, Handle()));
        handle_ = std::exchange(other.handle_, nullptr);
        connection_ = std::exchange(other.connection_, nullptr);
        return *this;
    }

    T *get() const { return handle_.get(); }

protected:
    friend class Context;

    template <class Function, class... Rest>
    Result call(Function Library::*function, Rest... rest) const
    {
        if (!handle_)
            return *this;
        const Library &library = connection_->library;
        const auto code = static_cast<StatusCode>((library.*function)(get(), rest...));
        if (code == StatusCode::ok)
            return {};
        if (code == StatusCode::pending || code == StatusCode::empty)
            return {code, status_name(code, library)};
        return {code, library.context_message(connection_->context.get())};
    }

    /* Calls the function only if this header found nothing wrong with its arguments. */
    template <class Function, class... Rest>
    Result call(const Result &checked, Function Library::*function, Rest... rest) const
    {
        if (checked || !handle_)
            return call(function, rest...);
        if (connection_->log)
            connection_->log(LogLevel::error, checked.message());
        return checked;
    }

    template <class... Rest> Ticket collect(Rest &&...rest) const
    {
        hiz_ticket c{};
        c.struct_size = sizeof c;
        const Result result = call(rest..., &c);
        return {result, c.count, c.tag, {c.results, c.count}, {c.indices, c.visible_count}};
    }

    std::shared_ptr<detail::Connection> connection_;
    std::shared_ptr<T> handle_;
};

class [[nodiscard]] Hierarchy : public Handle<hiz_hierarchy>
{
public:
    size_t count() const { return count_; }

private:
    friend class Context;
    size_t count_ = 0;
};

/* ---- Descriptors ----------------------------------------------------------------------------- */

/* Every field has an initialiser, so that compilers do not warn of those that are left out. */

/* Takes any function or lambda from a name to a pointer, be that a void * or a function pointer. */
struct ProcLoader {
    ProcLoader() = default;
    template <class Function, class = std::invoke_result_t<Function &, const char *>>
    ProcLoader(Function function) : find(wrap(function))
    {
    }
    /* A template cannot choose among overloads, such as OpenSceneGraph's loader has. */
    ProcLoader(void *(*function)(const char *)) : find(wrap(function)) {}

    std::function<hiz_proc(const char *)> find;

private:
    template <class Function> static decltype(find) wrap(Function function)
    {
        if constexpr (std::is_pointer_v<Function>)
            if (!function)
                return nullptr;
        return [function](const char *name) mutable {
            return reinterpret_cast<hiz_proc>(function(name));
        };
    }
};

struct ContextDesc {
    ProcLoader get_proc_address{};
    ContextFlags flags{};
    Log log{};
    Features disabled_features{};
};

struct Conventions {
    Depth depth{};
    Clip clip{};
    MatrixLayout matrix_layout{};
    ViewFlags flags{};
    std::array<float, 2> depth_range{};
    Encoding encoding{};
    std::array<float, 2> encoding_range{};
};

struct PyramidDesc {
    uint32_t width{}, height{};
    Conventions conventions{};
    Kind kind{};
    uint32_t block_size{};
    Extreme extremes{};
    uint32_t view_count{}, max_square{};
    Mipmap mipmap{};
    Extreme mipmap_extreme{};
};

struct DepthSource {
    uint32_t name{};
    Source kind{}; /* with `memory`, the default is Source::memory */
    Span<const float> memory{};
    uint32_t layer{}, row_bytes{}, depth_bits{};
    std::array<uint32_t, 4> viewport{};
    VulkanHandle vulkan_view{};
    uint32_t vulkan_layout{}, vulkan_format{};
    uint32_t vulkan_width{}, vulkan_height{}, vulkan_layers{}, vulkan_samples{};
};

struct RebuildDesc {
    DepthSource source{};
    Matrices<float, double> world_to_clip{};
    std::array<double, 3> origin{};
};

struct LevelDesc {
    uint32_t level{};
    Span<float> depths{};
    Extreme extreme{};
    uint32_t view{};
};

/* A count that is left out is the size of the ranges that it counts. Buffers have no size here. */
using Count = std::optional<size_t>;

struct Clusters {
    Array bounds{}, ranges{}, cones{};
    Count count{};
    Shape shape{};
    int32_t second_offset{};
    uint32_t capacity{};
};

struct Meshes {
    Count count{};
    Array level_ranges{}, level_errors{};
    Count level_count{};
    Clusters clusters{};
};

struct Lod {
    std::array<double, 3> eye{};
    float pixels_per_unit{}, threshold{}, draw_distance{};
    LodFlags flags{};
};

struct IndexList {
    Array indices{};
    Array count{}; /* a subset in a range needs none */
    uint32_t capacity{}, base{};
    ListFlags flags{};
};

struct Objects {
    Array bounds{};
    Count count{};
    Shape shape{};
    int32_t second_offset{};
    float sprite_size{};
    Array transforms{};
    TransformLayout transform_layout{};
    Array transform_indices{};
    Count transform_count{};
    Array live_count{}, mesh_indices{};
    Meshes meshes{};
    Lod lod{};
    IndexList subset{};
};

struct DrawList {
    Array templates{}, commands{};
    uint32_t command_bytes{};
    Array count{};
    uint32_t capacity{};
    ListFlags flags{};
};

struct BatchList {
    Array templates{}, commands{};
    uint32_t command_bytes{};
    Array instances{}, counts{}, groups{}, group_ranges{};
    Count group_count{};
    Array bases{}, instance_ranges{};
    uint32_t capacity{};
};

struct PairList {
    Array pairs{}, count{}, workgroups{};
    uint32_t pairs_per_workgroup{}, capacity{};
    ListFlags flags{};
};

struct Outputs {
    Array results{};
    ResultFormat result_format{};
    Array mask{}, totals{};
    IndexList indices{};
    DrawList draws{};
    const Handle<hiz_readback> *readback{};
    uint64_t tag{};
    BatchList batches{};
    PairList pairs{};
    Array levels{}, report{};
};

struct QueryDesc {
    Objects objects{};
    const Hierarchy *hierarchy{};
    Outputs outputs{};
    const Handle<hiz_history> *history{};
    Precision precision{};
    Matrices<float> frustum_matrix{};
    std::array<double, 3> frustum_origin{};
    Array test_count{};
    float padding{}, min_size{};
    uint32_t view_mask{};
    QueryFlags flags{};
    std::array<float, 2> polygon_offset{};
    float margin{}, camera_travel{};
};

struct CheckDesc {
    Objects objects{};
    uint32_t view_mask{};
};

struct RangeDesc {
    Array rectangles{}, ranges{};
    Count count{};
    uint32_t view{};
};

struct LitmapDesc {
    uint32_t width{}, height{};
    Conventions camera{}, light{};
    uint32_t view_count{};
};

struct LitmapRebuildDesc {
    DepthSource source{};
    Matrices<float> camera_matrix{}, light_matrix{};
    float padding{};
    std::array<double, 3> origin{};
};

struct CasterDesc {
    Objects objects{};
    Outputs outputs{};
    Array intervals{};
    const Handle<hiz_pyramid> *light_depth{};
    uint32_t view_mask{};
    float margin{};
};

/* ---- From these descriptors to those of hiz.h ------------------------------------------------ */

namespace detail
{
/* The length of the arrays that share a count. A range may be longer than one that is stated. */
struct Length {
    explicit Length(Count stated = {}) : value(stated), is_stated(stated.has_value()) {}
    Count value;
    bool is_stated, is_needed = false;
};

/* Builds and holds the C descriptors of one call. As a Result, it has the first size that is
 * wrong: the library sees only pointers, so it cannot check those. The initialisers below follow
 * the order of hiz.h, and keep() fills in their struct_size. */
class Arguments : public Result
{
public:
    explicit Arguments(size_t views = 1, size_t width = 0, size_t height = 0)
        : views_(views), width_(width), height_(height)
    {
    }
    Arguments(const Arguments &) = delete;
    Arguments &operator=(const Arguments &) = delete;

    size_t object_count() const { return objects_.value.value_or(0); }

    const hiz_conventions *to_c(const Conventions &d)
    {
        return keep(hiz_conventions{0,
                                    word(d.depth),
                                    word(d.clip),
                                    word(d.matrix_layout),
                                    word(d.flags),
                                    {d.depth_range[0], d.depth_range[1]},
                                    word(d.encoding),
                                    {d.encoding_range[0], d.encoding_range[1]}});
    }

    const hiz_pyramid_desc *to_c(const PyramidDesc &d)
    {
        return keep(hiz_pyramid_desc{0, word(d.kind), to_c(d.conventions), d.width, d.height,
                                     d.block_size, word(d.extremes), d.view_count, d.max_square,
                                     word(d.mipmap), word(d.mipmap_extreme)});
    }

    const hiz_depth_source *to_c(const DepthSource &d, size_t views = 1)
    {
        const auto &[x, y, width, height] = d.viewport;
        const uint64_t columns = width ? width : width_, rows = (height ? height : height_) * views;
        const uint64_t row = d.row_bytes ? d.row_bytes / sizeof(float) : columns;
        const uint64_t floats = rows ? (y + rows - 1) * row + x + columns : 0;
        if (d.memory.data() && d.memory.size() < floats)
            refuse_size("source.memory", d.memory.size(), floats, "floats");
        const Source kind = d.kind == Source::default_ && d.memory.data() ? Source::memory : d.kind;
        return keep_if_set(hiz_depth_source{0,
                                            word(kind),
                                            d.memory.data(),
                                            d.name,
                                            d.layer,
                                            d.row_bytes,
                                            d.depth_bits,
                                            {x, y, width, height},
                                            d.vulkan_view.value,
                                            d.vulkan_layout,
                                            d.vulkan_format,
                                            d.vulkan_width,
                                            d.vulkan_height,
                                            d.vulkan_layers,
                                            d.vulkan_samples});
    }

    const hiz_rebuild_desc *to_c(const RebuildDesc &d)
    {
        return keep_if_set(hiz_rebuild_desc{
            0, 0, to_c(d.source, views_), matrices<float>("world_to_clip", d.world_to_clip, views_),
            point(d.origin), matrices<double>("world_to_clip", d.world_to_clip, views_)});
    }

    const hiz_level_desc *to_c(const LevelDesc &d)
    {
        return keep(
            hiz_level_desc{0, d.level, d.depths.data(), d.depths.size(), word(d.extreme), d.view});
    }

    const hiz_clusters *to_c(const Clusters &d)
    {
        Length clusters(d.count);
        const auto *bounds = input("clusters.bounds", d.bounds, bounds_bytes(d), clusters);
        const auto *cones = input("clusters.cones", d.cones, 28, clusters);
        const auto *ranges = input("clusters.ranges", d.ranges, 8, templates_);
        if (bounds)
            templates_ = clusters;
        return keep_if_set(hiz_clusters{0, count("clusters.count", clusters), ranges, bounds, cones,
                                        word(d.shape), d.second_offset, d.capacity, 0});
    }

    const hiz_meshes *to_c(const Meshes &d, const Length &instanced = Length())
    {
        Length meshes = instanced.is_needed ? instanced : Length(d.count);
        Length levels(d.level_count);
        const auto *ranges = input("meshes.level_ranges", d.level_ranges, 8, meshes);
        const auto *errors = input("meshes.level_errors", d.level_errors, 4, levels);
        templates_ = errors ? levels : meshes;
        const uint32_t mesh_count = count("meshes.count", meshes);
        const uint32_t level_count = count("meshes.level_count", levels);
        const hiz_meshes c{0, mesh_count, ranges, errors, to_c(d.clusters), level_count, 0};
        return meshes.is_needed ? keep(c) : keep_if_set(c);
    }

    const hiz_lod *to_c(const Lod &d)
    {
        return keep_if_set(hiz_lod{0,
                                   word(d.flags),
                                   {d.eye[0], d.eye[1], d.eye[2]},
                                   d.pixels_per_unit,
                                   d.threshold,
                                   d.draw_distance,
                                   0});
    }

    const hiz_index_list *to_c(const IndexList &d)
    {
        return keep_if_set(
            hiz_index_list{0, word(d.flags), array(d.indices), array(d.count), d.capacity, d.base});
    }

    const hiz_objects *to_c(const Objects &d)
    {
        objects_ = Length(d.count);
        Length meshes(d.meshes.count), table(d.transform_count);
        const bool has_doubles = d.transforms.has_doubles_;
        const size_t transform_bytes =
            (word(d.transform_layout) <= HIZ_TRANSFORM_4X4_ROW_MAJOR ? 16 : 12) *
            (has_doubles ? sizeof(double) : sizeof(float));
        const auto *mesh_indices = input("objects.mesh_indices", d.mesh_indices, 4, objects_);
        const auto *bounds =
            input("objects.bounds", d.bounds, d.sprite_size > 0 ? 12 : bounds_bytes(d),
                  mesh_indices ? meshes : objects_);
        const auto *indices = input("objects.transform_indices", d.transform_indices, 4, objects_);
        const auto *transforms = input("objects.transforms", d.transforms, transform_bytes,
                                       indices ? table : objects_, has_doubles);
        return keep_if_set(hiz_objects{
            0, count("objects.count", objects_), bounds, transforms, indices,
            one_word("objects.live_count", d.live_count), word(d.shape), d.second_offset,
            word(d.transform_layout), count("objects.transform_count", table), d.sprite_size,
            has_doubles ? word(HIZ_OBJECTS_DOUBLE_TRANSFORMS) : 0, mesh_indices,
            to_c(d.meshes, meshes), to_c(d.lod), subset(d.subset)});
    }

    const hiz_draw_list *to_c(const DrawList &d)
    {
        return keep_if_set(hiz_draw_list{
            0, word(d.flags), input("draws.templates", d.templates, d.command_bytes, objects_),
            array(d.commands), array(d.count), d.capacity, d.command_bytes});
    }

    const hiz_batch_list *to_c(const BatchList &d)
    {
        Length groups(d.group_count);
        const auto *group_ranges = input("batches.group_ranges", d.group_ranges, 8, groups);
        if (d.group_ranges.is_range_ && d.group_ranges.size_ == 0) /* A count of 0 would mean 1. */
            refuse_size("batches.group_ranges", 0, 1, "elements");
        return keep_if_set(hiz_batch_list{
            0, d.command_bytes,
            input("batches.templates", d.templates, d.command_bytes, templates_), array(d.commands),
            array(d.instances), array(d.counts), input("batches.groups", d.groups, 4, templates_),
            group_ranges, array(d.bases),
            input("batches.instance_ranges", d.instance_ranges, 8, templates_),
            count("batches.group_count", groups), d.capacity});
    }

    const hiz_pair_list *to_c(const PairList &d)
    {
        return keep_if_set(hiz_pair_list{0, word(d.flags), array(d.pairs), array(d.count),
                                         array(d.workgroups), d.pairs_per_workgroup, d.capacity});
    }

    const hiz_outputs *to_c(const Outputs &d)
    {
        return keep_if_set(hiz_outputs{0, word(d.result_format), d.tag, array(d.results),
                                       array(d.mask), array(d.totals), to_c(d.indices),
                                       to_c(d.draws), handle(d.readback), to_c(d.batches),
                                       to_c(d.pairs), array(d.levels), array(d.report)});
    }

    const hiz_query_desc *to_c(const QueryDesc &d)
    {
        const auto *objects = to_c(d.objects);
        if (d.hierarchy)
            objects_ = Length(d.hierarchy->count());
        return keep_if_set(
            hiz_query_desc{0,
                           word(d.precision),
                           objects,
                           handle(d.hierarchy),
                           to_c(d.outputs),
                           handle(d.history),
                           matrices<float>("frustum_matrix", d.frustum_matrix, views_),
                           point(d.frustum_origin),
                           array(d.test_count),
                           d.padding,
                           d.min_size,
                           d.view_mask,
                           word(d.flags),
                           {d.polygon_offset[0], d.polygon_offset[1]},
                           d.margin,
                           d.camera_travel});
    }

    const hiz_check_desc *to_c(const CheckDesc &d)
    {
        return keep(hiz_check_desc{0, d.view_mask, to_c(d.objects)});
    }

    const hiz_range_desc *to_c(const RangeDesc &d)
    {
        Length length(d.count);
        const auto *rectangles = input("rectangles", d.rectangles, 16, length);
        return keep(
            hiz_range_desc{0, count("count", length), rectangles, array(d.ranges), d.view, 0});
    }

    const hiz_litmap_desc *to_c(const LitmapDesc &d)
    {
        return keep(
            hiz_litmap_desc{0, d.view_count, to_c(d.camera), to_c(d.light), d.width, d.height});
    }

    const hiz_litmap_rebuild_desc *to_c(const LitmapRebuildDesc &d)
    {
        return keep_if_set(hiz_litmap_rebuild_desc{
            0, d.padding, to_c(d.source), matrices<float>("camera_matrix", d.camera_matrix, 1),
            matrices<float>("light_matrix", d.light_matrix, views_), point(d.origin)});
    }

    const hiz_caster_desc *to_c(const CasterDesc &d)
    {
        return keep_if_set(hiz_caster_desc{0, d.view_mask, to_c(d.objects), to_c(d.outputs),
                                           array(d.intervals), handle(d.light_depth), d.margin, 0});
    }

private:
    void refuse(const std::string &text)
    {
        if (*this)
            Result::operator=({StatusCode::invalid, text});
    }

    void refuse_size(const std::string &name, uint64_t given, uint64_t needed, const char *unit)
    {
        refuse(name + " has " + std::to_string(given) + " " + unit + "; give " +
               std::to_string(needed));
    }

    template <class T> const T *store(const T &value)
    {
        const size_t words = (sizeof value + 7) / 8;
        used_ += words;
        return new (storage_ + used_ - words) T(value);
    }

    template <class T> const T *keep(T c)
    {
        c.struct_size = sizeof c;
        return store(c);
    }

    /* The C descriptors have no padding, so their bytes can be compared. */
    template <class T> const T *keep_if_set(const T &c)
    {
        static constexpr char zeros[sizeof c]{};
        const void *bytes = &c;
        return std::memcmp(bytes, zeros, sizeof c) != 0 ? keep(c) : nullptr;
    }

    const hiz_array *array(const Array &a) { return a ? store(a.c_) : nullptr; }

    /* The library reads `bytes` of each element. The first range settles a length left open. */
    const hiz_array *input(const char *name, Array a, size_t bytes, Length &length,
                           bool takes_doubles = false)
    {
        length.is_needed = length.is_needed || a;
        if (!a.is_range_ || !bytes)
            return array(a);
        const size_t stride = a.c_.stride;
        const bool is_spread = !a.is_member_ && stride % 4 == 0 && bytes % stride == 0;
        const size_t parts = is_spread ? bytes / stride : 1, size = a.size_ / parts;
        a.c_.stride = word(parts * stride);
        if (!length.value)
            length.value = size;

        if (a.has_doubles_ && !takes_doubles)
            refuse(std::string(name) + " holds doubles; give 32-bit numbers");
        else if (a.c_.offset + bytes > a.c_.stride)
            refuse_size(name, stride - a.c_.offset, bytes, "bytes in an element");
        else if (length.is_stated ? size < *length.value : a.size_ != *length.value * parts)
            refuse_size(name, a.size_, *length.value * parts, "elements");
        return array(a);
    }

    const hiz_array *one_word(const char *name, const Array &a)
    {
        Length one(1);
        return input(name, a, 4, one);
    }

    uint32_t count(const char *name, const Length &length)
    {
        if (length.is_needed && !length.value)
            refuse(std::string(name) + " is missing; give it for arrays in buffers");
        /* The library refuses the largest count, so a larger one must not wrap round. */
        return word((std::min<uint64_t>)(length.value.value_or(0), UINT32_MAX));
    }

    const hiz_index_list *subset(IndexList d)
    {
        if (d.indices.is_range_) {
            /* A capacity of 0 means one for each object, so an empty range must be a short list. */
            if (d.indices.size_ == 0 && !d.capacity)
                d.indices = d.count = Span<const uint32_t>(store(word(0)), 1);
            Length capacity(d.capacity ? Count(d.capacity) : Count());
            input("subset.indices", d.indices, 4, capacity);
            d.capacity = count("subset.capacity", capacity);
            if (!d.count)
                d.count = Span<const uint32_t>(store(d.capacity), 1);
        }
        one_word("subset.count", d.count);
        return to_c(d);
    }

    template <class Desc> static size_t bounds_bytes(const Desc &d)
    {
        const int64_t second = d.second_offset ? d.second_offset : 12;
        return second < 0 ? 12 : static_cast<size_t>(second) + (d.shape < Shape::sphere ? 12 : 4);
    }

    template <class T, class... Scalars>
    const T *matrices(const char *name, const Matrices<Scalars...> &m, size_t views)
    {
        if (!m.size_ || m.has_doubles_ != std::is_same_v<T, double>)
            return nullptr;
        if (m.size_ != 16 * views * sizeof(T) || m.size_ > sizeof m.bytes_)
            refuse_size(name, m.size_ / sizeof(T), 16 * views, "numbers");
        return static_cast<const T *>(static_cast<const void *>(m.bytes_));
    }

    static const double *point(const std::array<double, 3> &p)
    {
        return p == std::array<double, 3>{} ? nullptr : p.data();
    }

    template <class T> T *handle(const Handle<T> *h)
    {
        if (h && !*h && *this)
            Result::operator=(*h);
        return h ? h->get() : nullptr;
    }

    size_t views_, width_, height_;
    Length objects_, templates_;
    /* A test checks that this holds every descriptor and array of hiz.h at once. */
    alignas(8) char storage_[512][8];
    size_t used_ = 0;
};
} // namespace detail

/* ---- Calls ----------------------------------------------------------------------------------- */

class [[nodiscard]] Pyramid : public Handle<hiz_pyramid>
{
public:
    Result resize(uint32_t width, uint32_t height)
    {
        return call(&Library::pyramid_resize, width, height);
    }
    Result invalidate() { return call(&Library::pyramid_invalidate); }
    Result query(const QueryDesc &desc) { return call_with(&Library::query_aabbs, desc); }
    Result query_ranges(const RangeDesc &desc) { return call_with(&Library::query_ranges, desc); }
    Result check(const CheckDesc &desc) { return call_with(&Library::pyramid_check, desc); }
    Result read_level(const LevelDesc &desc)
    {
        return call_with(&Library::pyramid_read_level, desc);
    }

    PyramidInfo info() const
    {
        hiz_pyramid_info c{};
        c.struct_size = sizeof c;
        const Result result = call(&Library::pyramid_get_info, &c);
        return {result, c, static_cast<Kind>(c.kind), static_cast<Extreme>(c.extremes)};
    }

    Result rebuild(const RebuildDesc &desc)
    {
        detail::Arguments args = arguments();
        const hiz_rebuild_desc *translated = args.to_c(desc);
        if (!args) /* The library will not see this rebuild fail, and would keep the old depth. */
            (void)invalidate();
        return call(args, &Library::pyramid_rebuild, translated);
    }

    Result warm_up(const RebuildDesc &rebuild_desc, const QueryDesc &query_desc = {})
    {
        return call_with(&Library::pyramid_warm_up, rebuild_desc, query_desc);
    }

    Result bind(uint32_t texture_unit, uint32_t uniform_binding)
    {
        return call(&Library::pyramid_bind, texture_unit, uniform_binding);
    }

    /* If one of these three calls fails, its ticket has every object visible. */
    Ticket visible(const QueryDesc &desc)
    {
        detail::Arguments args = arguments();
        const hiz_query_desc *translated = args.to_c(desc);
        return or_all_visible(collect(args, &Library::query_visible, translated),
                              Request(desc, args));
    }

    Result start(const QueryDesc &desc)
    {
        detail::Arguments args = arguments();
        started_ = call(args, &Library::query_start, args.to_c(desc));
        request_ = Request(desc, args);
        return started_;
    }

    Ticket finish()
    {
        return or_all_visible(started_ ? collect(&Library::query_finish) : Ticket{started_},
                              request_);
    }

    /* Takes a range of boxes, each a minimum and a maximum. */
    template <class Range, class = detail::Element<const Range>> Ticket visible(const Range &boxes)
    {
        return visible(QueryDesc{Objects{boxes}});
    }

private:
    struct Request {
        Request() : count(0), tag(0), visible(1) {}
        Request(const QueryDesc &desc, const detail::Arguments &args)
            : count(args.object_count()), tag(desc.outputs.tag),
              visible(desc.outputs.result_format == ResultFormat::view_bits ? UINT32_MAX : 1)
        {
        }
        size_t count;
        uint64_t tag;
        uint32_t visible;
    };

    detail::Arguments arguments() const
    {
        const PyramidInfo sizes = info();
        return detail::Arguments(sizes.view_count, sizes.width, sizes.height);
    }

    template <class Function, class... Descs>
    Result call_with(Function function, const Descs &...descs)
    {
        detail::Arguments args = arguments();
        return call(args, function, args.to_c(descs)...);
    }

    Ticket or_all_visible(Ticket ticket, const Request &request)
    {
        /* A count that no query takes is a mistake, and its lists might not fit in memory. */
        if (ticket || request.count > size_t{1} << 28)
            return ticket;
        const uint32_t count = detail::word(request.count);
        all_results_.assign(count, request.visible);
        for (auto i = detail::word(all_indices_.size()); i < count; i++)
            all_indices_.push_back(i);
        return {std::move(ticket), count, request.tag, all_results_, {all_indices_.data(), count}};
    }

    Result started_;
    Request request_;
    std::vector<uint32_t> all_results_, all_indices_;
};

class [[nodiscard]] History : public Handle<hiz_history>
{
public:
    Result replay(QueryDesc desc)
    {
        /* A replay tests nothing, and has no number of views to check the matrices against. */
        desc.frustum_matrix = {};
        desc.frustum_origin = {};
        detail::Arguments args;
        return call(args, &Library::history_replay, args.to_c(desc));
    }
};

class [[nodiscard]] Readback : public Handle<hiz_readback>
{
public:
    Ticket poll() { return collect(&Library::readback_poll); }
    Ticket wait(uint64_t timeout_ns = UINT64_MAX)
    {
        return collect(&Library::readback_wait, timeout_ns);
    }
    Result drop() { return call(&Library::readback_drop); }
};

class [[nodiscard]] Litmap : public Handle<hiz_litmap>
{
public:
    Result rebuild(const LitmapRebuildDesc &desc)
    {
        detail::Arguments args(views_);
        const hiz_litmap_rebuild_desc *translated = args.to_c(desc);
        if (!args) /* Only a rebuild that fails in the library makes it keep every caster. */
            (void)call(&Library::litmap_rebuild, nullptr);
        return call(args, &Library::litmap_rebuild, translated);
    }

    Result query_casters(const CasterDesc &desc)
    {
        detail::Arguments args(views_);
        return call(args, &Library::query_casters, args.to_c(desc));
    }

    Result warm_up(const LitmapRebuildDesc &rebuild_desc, const CasterDesc &query_desc = {})
    {
        detail::Arguments args(views_);
        return call(args, &Library::litmap_warm_up, args.to_c(rebuild_desc), args.to_c(query_desc));
    }

    Result bind(uint32_t texture_unit, uint32_t uniform_binding)
    {
        return call(&Library::litmap_bind, texture_unit, uniform_binding);
    }

private:
    friend class Context;
    size_t views_ = 1;
};

class [[nodiscard]] Context : public Handle<hiz_context>
{
public:
    static Context create(const ContextDesc &desc, const Library &library = Library::linked())
    {
        Context context;
        static_cast<Result &>(context) = context.open(desc, library);
        return context;
    }

    /* Takes over a context of the C API, such as one from hiz_vulkan_context_create(). */
    static Context adopt(hiz_context *created, const Library &library = Library::linked())
    {
        Context context;
        if (created)
            context.own(created,
                        std::make_shared<detail::Connection>(detail::Connection{library, {}, {}}));
        return context;
    }

    Pyramid create_pyramid(const PyramidDesc &desc)
    {
        detail::Arguments args;
        return make<Pyramid>(args, &Library::pyramid_create, &Library::pyramid_destroy,
                             args.to_c(desc));
    }

    History create_history()
    {
        return make<History>({}, &Library::history_create, &Library::history_destroy);
    }

    Readback create_readback(uint32_t slot_count = 0)
    {
        return make<Readback>({}, &Library::readback_create, &Library::readback_destroy,
                              slot_count);
    }

    Hierarchy create_hierarchy(const Objects &objects)
    {
        detail::Arguments args;
        auto made = make<Hierarchy>(args, &Library::hierarchy_create, &Library::hierarchy_destroy,
                                    args.to_c(objects));
        made.count_ = args.object_count();
        return made;
    }

    Litmap create_litmap(const LitmapDesc &desc)
    {
        detail::Arguments args;
        auto made =
            make<Litmap>(args, &Library::litmap_create, &Library::litmap_destroy, args.to_c(desc));
        made.views_ = desc.view_count ? desc.view_count : 1;
        return made;
    }

    Capabilities capabilities() const
    {
        hiz_capabilities c{};
        c.struct_size = sizeof c;
        const Result result = call(&Library::context_get_capabilities, &c);
        return {result, c, static_cast<Features>(c.features)};
    }

    Result self_test() { return call(&Library::context_self_test); }

    void abandon()
    {
        if (handle_)
            connection_->library.context_abandon(get());
    }

private:
    Result open(const ContextDesc &desc, const Library &library)
    {
        if (!library.context_create)
            return {StatusCode::unsupported, "libhiz is not loaded; hiz_api.message says why"};
        auto shared =
            std::make_shared<detail::Connection>(detail::Connection{library, desc.log, {}});
        const hiz_log log = [](void *user, uint32_t level, const char *text) noexcept {
            (*static_cast<Log *>(user))(static_cast<LogLevel>(level), text);
        };

        /* The C loader has no user pointer. It is called only on this thread and during creation,
         * so other contexts never see this one's. */
        static thread_local const ProcLoader *loader;
        const hiz_get_proc_address find = [](const char *name) noexcept {
            return loader->find(name);
        };
        const ProcLoader *outer = std::exchange(loader, &desc.get_proc_address);
        char text[1024] = "";
        const hiz_context_desc c{sizeof c,
                                 detail::word(desc.flags),
                                 loader->find ? find : nullptr,
                                 desc.log ? log : nullptr,
                                 &shared->log,
                                 text,
                                 sizeof text,
                                 detail::word(desc.disabled_features)};
        hiz_context *created = nullptr;
        const hiz_status code = library.context_create(&c, &created);
        loader = outer;
        if (code != HIZ_OK)
            return {static_cast<StatusCode>(code), text};

        own(created, std::move(shared));
        return {};
    }

    void own(hiz_context *created, std::shared_ptr<detail::Connection> shared)
    {
        shared->context.reset(created, shared->library.context_destroy);
        handle_ = {shared, created};
        connection_ = std::move(shared);
        Result::operator=({});
    }

    template <class Made, class Create, class T, class... Rest>
    Made make(const Result &checked, Create Library::*function, void (*Library::*destroy)(T *),
              Rest... rest)
    {
        Made made;
        T *created = nullptr;
        static_cast<Result &>(made) = call(checked, function, rest..., &created);
        if (created) {
            made.connection_ = connection_;
            made.handle_.reset(created, connection_->library.*destroy);
        }
        return made;
    }
};
} // namespace hiz

#endif
