// How a kernel tests the bits of its variant.
//
// OpenGL compiles each variant from text, with VARIANT as a macro. Vulkan's modules are compiled
// ahead of time: each fixes the bits that build-aux/modules.txt lists for it, and takes the others
// from a specialisation constant.
//
//   HAS(bits)       Whether any of them is set. An #if may test only the bits that a module fixes.
//   MAY_HAVE(bits)  For an #if around a declaration: whether HAS(bits) can be true.
//   MAY_LACK(bits)  The same for whether it can be false.

#ifdef VULKAN
// The identifiers are those of lib/gpu/vulkan/spirv.h.
layout(constant_id = 0) const int specialized_variant = MODULE_VARIANT;
layout(constant_id = 1) const int specialized_workgroup_size = 128;

// The casts are syntax errors in an #if, which would otherwise read these names as 0.
#define VARIANT int(specialized_variant)
#define WORKGROUP_SIZE int(specialized_workgroup_size)

// An #if reads this name as 0 too, so it divides by zero if it tests a bit that is not fixed.
const int one_in_code = 1;
#define ONE_IF_KNOWN(bits) (one_in_code | 1 / (1 + ((bits) & SPECIALIZED_BITS)))

#define HAS(bits) (((MODULE_VARIANT | specialized_variant) & (bits) / ONE_IF_KNOWN(bits)) != 0)
#define MAY_HAVE(bits) (((MODULE_VARIANT | SPECIALIZED_BITS) & (bits)) != 0)
#define MAY_LACK(bits) ((MODULE_VARIANT & (bits)) == 0)
#else
#define HAS(bits) ((VARIANT & (bits)) != 0)
#define MAY_HAVE(bits) HAS(bits)
#define MAY_LACK(bits) (!HAS(bits))
#endif
