// Where `parameters`, the kernel's PARAMETERS struct, comes from.
//
// OpenGL sets one plain uniform faster than it updates a uniform buffer, so the struct arrives as
// an array of vectors. build-aux/load-parameters.awk turns each field into a read of that array.

// A kernel may take further vectors after its struct.
#ifndef EXTRA_VECTORS
#define EXTRA_VECTORS 0
#endif

#ifdef VULKAN
// The back end always binds HIZ_MAX_PARAMETER_BYTES.
layout(std140, binding = 1) uniform parameters_block { uvec4 parameter_vectors[128]; };
#else
uniform uvec4 parameter_vectors[PARAMETER_VECTORS + EXTRA_VECTORS];
#endif

#if INLINES_UNIFORMS
// Adding a zero that the compiler cannot know keeps it from building stale values into the code.
#define parameter_vector(index) parameter_vectors[(index) + int(gl_NumWorkGroups.z >> 16)]
#else
#define parameter_vector(index) parameter_vectors[index]
#endif
