"""The structs and functions of hiz.h. tests/test_abi.py checks them against the header."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

from . import _enums as enums
from ._struct import descriptor

Floats = POINTER(c_float)
Doubles = POINTER(c_double)
GetProcAddress = CFUNCTYPE(CFUNCTYPE(None), c_char_p)
Log = CFUNCTYPE(None, c_void_p, c_uint32, c_char_p)

ContextDesc = descriptor(
    "hiz_context_desc",
    flags=enums.ContextFlag,
    get_proc_address=GetProcAddress,
    log=Log,
    log_user=c_void_p,
    message=c_char_p,
    message_size=c_uint32,
    disabled_features=enums.Feature,
)
Capabilities = descriptor(
    "hiz_capabilities",
    gl_version=c_uint32,
    is_es=c_uint32,
    features=enums.Feature,
    max_size=c_uint32,
    max_views=c_uint32,
    max_objects=c_uint32,
    max_storage_blocks=c_uint32,
    max_storage_block_bytes=c_uint64,
    reads_multisampled_framebuffers=c_uint32,
    reads_multisampled_arrays=c_uint32,
    reads_cube_map_arrays=c_uint32,
    max_stride=c_uint32,
)
Conventions = descriptor(
    "hiz_conventions",
    depth=enums.Depth,
    clip=enums.Clip,
    matrix_layout=enums.Matrix,
    flags=enums.View,
    depth_range=c_float * 2,
    encoding=enums.Encoding,
    encoding_range=c_float * 2,
)
DepthSource = descriptor(
    "hiz_depth_source",
    kind=enums.Source,
    memory=Floats,
    name=c_uint32,
    layer=c_uint32,
    row_bytes=c_uint32,
    depth_bits=c_uint32,
    viewport=c_uint32 * 4,
    vulkan_view=c_uint64,
    vulkan_layout=c_uint32,
    vulkan_format=c_uint32,
    vulkan_width=c_uint32,
    vulkan_height=c_uint32,
    vulkan_layers=c_uint32,
    vulkan_samples=c_uint32,
)
PyramidDesc = descriptor(
    "hiz_pyramid_desc",
    kind=enums.Kind,
    conventions=Conventions,
    width=c_uint32,
    height=c_uint32,
    block_size=c_uint32,
    extremes=enums.Extreme,
    view_count=c_uint32,
    max_square=c_uint32,
    mipmap=enums.Mipmap,
    mipmap_extreme=enums.Extreme,
)
PyramidInfo = descriptor(
    "hiz_pyramid_info",
    kind=enums.Kind,
    memory_bytes=c_uint64,
    width=c_uint32,
    height=c_uint32,
    extremes=enums.Extreme,
    view_count=c_uint32,
    first_level=c_uint32,
    last_level=c_uint32,
    mipmap_texture=c_uint32,
    mipmap_levels=c_uint32,
)
RebuildDesc = descriptor(
    "hiz_rebuild_desc",
    flags=c_uint32,
    source=DepthSource,
    world_to_clip=Floats,
    origin=Doubles,
    world_to_clip_doubles=Doubles,
)
LevelDesc = descriptor(
    "hiz_level_desc",
    level=c_uint32,
    depths=Floats,
    capacity=c_uint64,
    extreme=enums.Extreme,
    view=c_uint32,
)
Array = descriptor(
    "hiz_array",
    stride=c_uint32,
    offset=c_uint64,
    memory=c_void_p,
    buffer=c_uint32,
    flags=c_uint32,
    vulkan_buffer=c_uint64,
    vulkan_size=c_uint64,
)
IndexList = descriptor(
    "hiz_index_list",
    flags=enums.ListFlag,
    indices=Array,
    count=Array,
    capacity=c_uint32,
    base=c_uint32,
)
Clusters = descriptor(
    "hiz_clusters",
    count=c_uint32,
    ranges=Array,
    bounds=Array,
    cones=Array,
    shape=enums.Shape,
    second_offset=c_int32,
    capacity=c_uint32,
    flags=c_uint32,
)
Meshes = descriptor(
    "hiz_meshes",
    count=c_uint32,
    level_ranges=Array,
    level_errors=Array,
    clusters=Clusters,
    level_count=c_uint32,
    flags=c_uint32,
)
Lod = descriptor(
    "hiz_lod",
    flags=enums.LodFlag,
    eye=c_double * 3,
    pixels_per_unit=c_float,
    threshold=c_float,
    draw_distance=c_float,
    reserved=c_uint32,
)
Objects = descriptor(
    "hiz_objects",
    count=c_uint32,
    bounds=Array,
    transforms=Array,
    transform_indices=Array,
    live_count=Array,
    shape=enums.Shape,
    second_offset=c_int32,
    transform_layout=enums.Transform,
    transform_count=c_uint32,
    sprite_size=c_float,
    flags=enums.ObjectsFlag,
    mesh_indices=Array,
    meshes=Meshes,
    lod=Lod,
    subset=IndexList,
)
DrawList = descriptor(
    "hiz_draw_list",
    flags=enums.ListFlag,
    templates=Array,
    commands=Array,
    count=Array,
    capacity=c_uint32,
    command_bytes=c_uint32,
)
BatchList = descriptor(
    "hiz_batch_list",
    command_bytes=c_uint32,
    templates=Array,
    commands=Array,
    instances=Array,
    counts=Array,
    groups=Array,
    group_ranges=Array,
    bases=Array,
    instance_ranges=Array,
    group_count=c_uint32,
    capacity=c_uint32,
)
PairList = descriptor(
    "hiz_pair_list",
    flags=enums.ListFlag,
    pairs=Array,
    count=Array,
    workgroups=Array,
    pairs_per_workgroup=c_uint32,
    capacity=c_uint32,
)
Outputs = descriptor(
    "hiz_outputs",
    result_format=enums.Result,
    tag=c_uint64,
    results=Array,
    mask=Array,
    totals=Array,
    indices=IndexList,
    draws=DrawList,
    readback=c_void_p,
    batches=BatchList,
    pairs=PairList,
    levels=Array,
    report=Array,
)
QueryDesc = descriptor(
    "hiz_query_desc",
    precision=enums.Precision,
    objects=Objects,
    hierarchy=c_void_p,
    outputs=Outputs,
    history=c_void_p,
    frustum_matrix=Floats,
    frustum_origin=Doubles,
    test_count=Array,
    padding=c_float,
    min_size=c_float,
    view_mask=c_uint32,
    flags=enums.QueryFlag,
    polygon_offset=c_float * 2,
    margin=c_float,
    camera_travel=c_float,
)
CheckDesc = descriptor("hiz_check_desc", view_mask=c_uint32, objects=Objects)
RangeDesc = descriptor(
    "hiz_range_desc",
    count=c_uint32,
    rectangles=Array,
    ranges=Array,
    view=c_uint32,
    flags=c_uint32,
)
Ticket = descriptor(
    "hiz_ticket",
    count=c_uint32,
    tag=c_uint64,
    results=POINTER(c_uint32),
    indices=POINTER(c_uint32),
    visible_count=c_uint32,
    reserved=c_uint32,
)
LitmapDesc = descriptor(
    "hiz_litmap_desc",
    view_count=c_uint32,
    camera=Conventions,
    light=Conventions,
    width=c_uint32,
    height=c_uint32,
)
LitmapRebuildDesc = descriptor(
    "hiz_litmap_rebuild_desc",
    padding=c_float,
    source=DepthSource,
    camera_matrix=Floats,
    light_matrix=Floats,
    origin=Doubles,
)
CasterDesc = descriptor(
    "hiz_caster_desc",
    view_mask=c_uint32,
    objects=Objects,
    outputs=Outputs,
    intervals=Array,
    light_depth=c_void_p,
    margin=c_float,
    flags=c_uint32,
)

_status, _handle, _new_handle = c_int32, c_void_p, POINTER(c_void_p)

# Each tuple holds the return type, then the argument types.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "hiz_version": (c_uint32,),
    "hiz_status_name": (c_char_p, _status),
    "hiz_context_create": (_status, ContextDesc, _new_handle),
    "hiz_context_destroy": (None, _handle),
    "hiz_context_abandon": (None, _handle),
    "hiz_context_message": (c_char_p, _handle),
    "hiz_context_get_capabilities": (_status, _handle, Capabilities),
    "hiz_context_self_test": (_status, _handle),
    "hiz_pyramid_create": (_status, _handle, PyramidDesc, _new_handle),
    "hiz_pyramid_destroy": (None, _handle),
    "hiz_pyramid_resize": (_status, _handle, c_uint32, c_uint32),
    "hiz_pyramid_invalidate": (_status, _handle),
    "hiz_pyramid_get_info": (_status, _handle, PyramidInfo),
    "hiz_pyramid_rebuild": (_status, _handle, RebuildDesc),
    "hiz_pyramid_read_level": (_status, _handle, LevelDesc),
    "hiz_pyramid_warm_up": (_status, _handle, RebuildDesc, QueryDesc),
    "hiz_pyramid_check": (_status, _handle, CheckDesc),
    "hiz_pyramid_bind": (_status, _handle, c_uint32, c_uint32),
    "hiz_query_aabbs": (_status, _handle, QueryDesc),
    "hiz_query_ranges": (_status, _handle, RangeDesc),
    "hiz_history_create": (_status, _handle, _new_handle),
    "hiz_history_destroy": (None, _handle),
    "hiz_history_replay": (_status, _handle, QueryDesc),
    "hiz_hierarchy_create": (_status, _handle, Objects, _new_handle),
    "hiz_hierarchy_destroy": (None, _handle),
    "hiz_readback_create": (_status, _handle, c_uint32, _new_handle),
    "hiz_readback_destroy": (None, _handle),
    "hiz_readback_poll": (_status, _handle, Ticket),
    "hiz_readback_wait": (_status, _handle, c_uint64, Ticket),
    "hiz_readback_drop": (_status, _handle),
    "hiz_query_visible": (_status, _handle, QueryDesc, Ticket),
    "hiz_query_start": (_status, _handle, QueryDesc),
    "hiz_query_finish": (_status, _handle, Ticket),
    "hiz_litmap_create": (_status, _handle, LitmapDesc, _new_handle),
    "hiz_litmap_destroy": (None, _handle),
    "hiz_litmap_rebuild": (_status, _handle, LitmapRebuildDesc),
    "hiz_litmap_bind": (_status, _handle, c_uint32, c_uint32),
    "hiz_query_casters": (_status, _handle, CasterDesc),
    "hiz_litmap_warm_up": (_status, _handle, LitmapRebuildDesc, CasterDesc),
    "hiz_glsl": (c_char_p,),
}
