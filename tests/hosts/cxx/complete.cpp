/* Each field of hiz.h has a counterpart in hiz.hpp, and a value given there arrives in that field.
 * complete.sh lists the fields. No function of the library is called. */
#include <hiz.hpp>

#include <cstdio>

namespace
{
template <class T> void fill(T &number)
{
    number = static_cast<T>(1);
}

template <class T, size_t size> void fill(std::array<T, size> &numbers)
{
    numbers.back() = 1;
}

template <class T> void fill(hiz::Span<T> &span)
{
    static float floats[1];
    span = floats;
}

template <class... Scalars> void fill(hiz::Matrices<Scalars...> &matrices)
{
    matrices = std::array<float, 16>{};
}

/* Only an empty handle can be had without the library, and it arrives as a refusal. */
template <class T> void fill(const T *&handle)
{
    static const T empty;
    handle = &empty;
}

[[maybe_unused]] void fill(hiz::VulkanHandle &handle)
{
    handle = 1;
}

[[maybe_unused]] void fill(hiz::Array &array)
{
    array = hiz::Buffer{1};
}

// clang-format off
#define FILL_BY(Type, field) [[maybe_unused]] void fill(hiz::Type &desc) { fill(desc.field); }
FILL_BY(Conventions, depth)
FILL_BY(DepthSource, name)
FILL_BY(Clusters, capacity)
FILL_BY(Meshes, count)
FILL_BY(Lod, threshold)
FILL_BY(IndexList, base)
FILL_BY(Objects, count)
FILL_BY(DrawList, capacity)
FILL_BY(BatchList, capacity)
FILL_BY(PairList, capacity)
FILL_BY(Outputs, tag)
// clang-format on

template <class T> bool has_arrived(const T &field, const hiz::Result &result)
{
    const char zeros[sizeof(T)]{}; // NOLINT(bugprone-sizeof-expression)
    return std::memcmp(&field, zeros, sizeof zeros) != 0 ||
           result.message() == std::string("empty handle");
}
} // namespace

#define EXISTS(Type, field) static_assert(std::is_member_pointer_v<decltype(&hiz::Type::field)>);
#define TAKES_ROOM(type, field) room += sizeof *std::declval<type>().field;
#define ARRIVES(Type, field)                                                                       \
    {                                                                                              \
        hiz::Type desc;                                                                            \
        fill(desc.field);                                                                          \
        hiz::detail::Arguments arguments;                                                          \
        const auto *c = arguments.to_c(desc);                                                      \
        const std::remove_pointer_t<decltype(c)> none{};                                           \
        checked++;                                                                                 \
        if (!has_arrived((c ? *c : none).field, arguments))                                        \
            lost += " " #Type "::" #field;                                                         \
    }

int main()
{
    std::string lost;
    size_t room = 0, checked = 0;
    const hiz::RangeDesc on_vulkan{{}, hiz::VulkanBuffer{&room, 64, 8, 16}};
    hiz::detail::Arguments vulkan_arguments;
    const hiz_array ranges = *vulkan_arguments.to_c(on_vulkan)->ranges;
    if (ranges.vulkan_buffer != reinterpret_cast<uintptr_t>(&room) || ranges.vulkan_size != 64 ||
        ranges.stride != 8 || ranges.offset != 16)
        lost += " VulkanBuffer";
#ifdef FIELDS
#include FIELDS
#endif
    std::printf("%zu fields, %zu bytes of descriptors; lost:%s\n", checked, room, lost.c_str());
    return checked > 0 && lost.empty() && room < sizeof(hiz::detail::Arguments) * 3 / 4 ? 0 : 1;
}
