// Where a user of MLIR starts: linalg on tensors.

func.func @add(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %sum = linalg.add ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %sum : tensor<?x?xf32>
}

func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %product = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %product : tensor<?x?xf32>
}

func.func @convolution(%image: tensor<1x5x7x3xf32>, %filter: tensor<2x2x3x8xf32>) -> tensor<1x4x6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x4x6x8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x4x6x8xf32>) -> tensor<1x4x6x8xf32>
  %result = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : tensor<1x5x7x3xf32>, tensor<2x2x3x8xf32>)
      outs(%zeros : tensor<1x4x6x8xf32>) -> tensor<1x4x6x8xf32>
  return %result : tensor<1x4x6x8xf32>
}

func.func @softmax(%x: tensor<3x21xf32>) -> tensor<3x21xf32> {
  %empty = tensor.empty() : tensor<3x21xf32>
  %result = linalg.softmax dimension(1) ins(%x : tensor<3x21xf32>)
      outs(%empty : tensor<3x21xf32>) -> tensor<3x21xf32>
  return %result : tensor<3x21xf32>
}
