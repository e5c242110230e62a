- op: rnn
  doc: Layers of LSTM, GRU or plain recurrent cells over a time-major sequence.
  args: (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor sequence_length, Tensor dropout_state_in, Tensor key, float dropout_prob = 0.0, bool is_bidirec = false, int input_size = 10, int hidden_size = 100, int num_layers = 1, str mode = "RNN_TANH", int seed = 0, bool is_test = false)
  output: Tensor(out), Tensor(dropout_state_out), Tensor[](state), Tensor(reserve)
  dtypes: float
  optional: sequence_length, dropout_state_in, key
  intermediate: reserve
  traits: random
  backward: rnn_grad

- backward_op: rnn_grad
  forward: rnn (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor sequence_length, Tensor dropout_state_in, Tensor key, float dropout_prob = 0.0, bool is_bidirec = false, int input_size = 10, int hidden_size = 100, int num_layers = 1, str mode = "RNN_TANH", int seed = 0, bool is_test = false) -> Tensor(out), Tensor(dropout_state_out), Tensor[](state), Tensor(reserve)
  args: (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor sequence_length, Tensor out, Tensor dropout_state_out, Tensor reserve, Tensor out_grad, Tensor[] state_grad, float dropout_prob = 0.0, bool is_bidirec = false, int input_size = 10, int hidden_size = 100, int num_layers = 1, str mode = "RNN_TANH", int seed = 0, bool is_test = false)
  output: Tensor(x_grad), Tensor[](pre_state_grad), Tensor[](weight_list_grad)
  optional: sequence_length
