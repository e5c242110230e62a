- op: multiclass_nms3
  doc: Non-maximum suppression for each class. Gives rows of class, score and box, their positions, and their number in each image.
  args: (Tensor bboxes, Tensor scores, Tensor rois_num, float score_threshold, int nms_top_k, int keep_top_k, float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1.0, int background_label = 0)
  output: Tensor(out), Tensor(index), Tensor(nms_rois_num)
  dtypes: float32, float64
  optional: rois_num
  output_dtypes: index = int32, nms_rois_num = int32

- op: nms
  doc: The positions of the boxes that overlap no earlier survivor by more than the threshold.
  args: (Tensor x, float threshold = 1.0)
  output: Tensor(out)
  dtypes: float32, float64
  output_dtypes: out = int64

- op: matrix_nms
  doc: Lowers each box's score by its overlap with better ones of its class. Gives the best as `multiclass_nms3` does, highest first.
  args: (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k, float post_threshold = 0.0, bool use_gaussian = false, float gaussian_sigma = 2.0, int background_label = 0, bool normalized = true)
  output: Tensor(out), Tensor(index), Tensor(roisnum)
  dtypes: float32, float64
  output_dtypes: index = int32, roisnum = int32
  traits: sized_by_data
