subroutine tip(q, l1, l2, x, v)
  double precision, intent(in) :: q(4), l1, l2
  double precision, intent(out) :: x, v
  x = l1*cos(q(1)) + l2*cos(q(1) + q(2))
  v = l1*cos(q(1))*q(3) + l2*cos(q(1) + q(2))*q(4)
end subroutine
