/* Tests struct_size, which lets a host be built against an older or a newer hiz.h. */
#ifndef TESTS_CORE_VALIDATION_SIZES_H
#define TESTS_CORE_VALIDATION_SIZES_H

void a_longer_descriptor_is_refused_unless_its_tail_is_zero(void **state);
void a_shorter_descriptor_reads_as_zero_past_its_end(void **state);
void a_size_that_ends_inside_a_field_is_refused(void **state);
void the_descriptors_of_instances_follow_the_same_rules_of_size(void **state);
void output_structs_are_filled_to_the_hosts_length(void **state);

#endif
