// Ways to tile and vectorize tensors.mlir with upstream's transform dialect.

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile(%root: !op {transform.readonly}) {
    %add = transform.structured.match ops{["linalg.add"]} in %root : (!op) -> !op
    %a:2 = transform.structured.tile_using_forall %add tile_sizes [2, 16] : (!op) -> (!op, !op)
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %m:4 = transform.structured.tile_using_for %matmul tile_sizes [4, 16, 2] : (!op) -> (!op, !op, !op, !op)
    %conv = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!op) -> !op
    %c:3 = transform.structured.tile_using_for %conv tile_sizes [0, 2, 4] : (!op) -> (!op, !op, !op)
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
    %s:2 = transform.structured.tile_using_for %softmax tile_sizes [2] : (!op) -> (!op, !op)
    transform.yield
  }

  // Upstream vectorizes a convolution of one dimension only, and a softmax only in its parts.
  transform.named_sequence @decompose(%root: !op {transform.readonly}) {
    %conv = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!op) -> !op
    %c:4 = transform.structured.tile_using_for %conv tile_sizes [0, 1, 2, 0, 1] : (!op) -> (!op, !op, !op, !op)
    %line = transform.structured.decompose %c#0 : (!op) -> !op
    transform.structured.vectorize %line : !op
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
    %parts = transform.structured.decompose_interface %softmax : (!op) -> !op
    transform.yield
  }

  transform.named_sequence @fixed(%root: !op {transform.readonly}) {
    transform.include @decompose failures(propagate) (%root) : (!op) -> ()
    %add = transform.structured.match ops{["linalg.add"]} in %root : (!op) -> !op
    %a:3 = transform.structured.tile_using_for %add tile_sizes [2, 8] : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %a#0 vector_sizes [2, 8] : !op
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %m:4 = transform.structured.tile_using_for %matmul tile_sizes [2, 8, 2] : (!op) -> (!op, !op, !op, !op)
    transform.structured.vectorize %m#0 vector_sizes [2, 8, 2] : !op
    %parts = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %p:3 = transform.structured.tile_using_for %parts tile_sizes [1, 8] : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %p#0 vector_sizes [1, 8] : !op
    transform.yield
  }

  transform.named_sequence @scalable(%root: !op {transform.readonly}) {
    transform.include @decompose failures(propagate) (%root) : (!op) -> ()
    %add = transform.structured.match ops{["linalg.add"]} in %root : (!op) -> !op
    %a:3 = transform.structured.tile_using_for %add tile_sizes [1, [4]] : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %a#0 vector_sizes [1, [4]] : !op
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %m:4 = transform.structured.tile_using_for %matmul tile_sizes [4, [4], 1] : (!op) -> (!op, !op, !op, !op)
    transform.structured.vectorize %m#0 vector_sizes [4, [4], 1] : !op
    %parts = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %p:3 = transform.structured.tile_using_for %parts tile_sizes [1, [4]] : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %p#0 vector_sizes [1, [4]] : !op
    transform.yield
  }

  transform.named_sequence @outer_products(%root: !op {transform.readonly}) {
    transform.include @scalable failures(propagate) (%root) : (!op) -> ()
    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.reduction_to_contract
      transform.apply_patterns.vector.transfer_permutation_patterns
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.sink_ops
    } : !op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "outerproduct"
      transform.apply_patterns.canonicalization
    } : !op
    transform.yield
  }
}
