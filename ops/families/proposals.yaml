- op: generate_proposals
  doc: Decodes the best anchors of each image, clips them, and drops the small and the overlapping. Gives boxes, scores, and their number in each image.
  args: (Tensor scores, Tensor bbox_deltas, Tensor im_shape, Tensor anchors, Tensor variances, int pre_nms_top_n, int post_nms_top_n, float nms_thresh, float min_size, float eta, bool pixel_offset = true)
  output: Tensor(rpn_rois), Tensor(rpn_roi_probs), Tensor(rpn_rois_num)
  dtypes: float32, float64
  output_dtypes: rpn_rois_num = int32
  traits: sized_by_data

- op: distribute_fpn_proposals
  doc: Sorts boxes into the levels of a feature pyramid by their size. Gives each level's boxes, their number in each image, and where each box went.
  args: (Tensor fpn_rois, Tensor rois_num, int min_level, int max_level, int refer_level, int refer_scale, bool pixel_offset)
  output: Tensor[](multi_fpn_rois), Tensor[](multi_level_rois_num), Tensor(restore_index)
  dtypes: float32, float64
  optional: rois_num
  traits: sized_by_data
