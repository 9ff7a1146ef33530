!rows = tensor<512x64xi32>
!weights = tensor<64x64xi32>

// relu(x + (x Wq) (x Wk)^T (x Wv) Wo)
func.func @attention(%x: !rows, %wq: !weights, %wk: !weights, %wv: !weights, %wo: !weights) -> !rows {
  %q = nn.matmul %x, %wq : !rows, !weights
  %k = nn.matmul %x, %wk : !rows, !weights
  %v = nn.matmul %x, %wv : !rows, !weights
  %kt = nn.transpose %k : !rows
  %scores = nn.matmul %q, %kt : !rows, tensor<64x512xi32>
  %mixed = nn.matmul %scores, %v : tensor<512x512xi32>, !rows
  %out = nn.matmul %mixed, %wo : !rows, !weights
  %sum = nn.add %x, %out : !rows
  %y = nn.relu %sum : !rows
  return %y : !rows
}

// (relu(x Wgate) * (x Wup)) Wdown
func.func @mlp(%x: !rows, %wgate: !weights, %wup: !weights, %wdown: !weights) -> !rows {
  %gate = nn.matmul %x, %wgate : !rows, !weights
  %open = nn.relu %gate : !rows
  %up = nn.matmul %x, %wup : !rows, !weights
  %hidden = nn.mul %open, %up : !rows
  %y = nn.matmul %hidden, %wdown : !rows, !weights
  return %y : !rows
}
