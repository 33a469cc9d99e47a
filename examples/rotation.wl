(* A rotation by three Euler angles. *)
R = {{Cos[a] Cos[b], Cos[a] Sin[b] Sin[c] - Sin[a] Cos[c], Cos[a] Sin[b] Cos[c] + Sin[a] Sin[c]},
     {Sin[a] Cos[b], Sin[a] Sin[b] Sin[c] + Cos[a] Cos[c], Sin[a] Sin[b] Cos[c] - Cos[a] Sin[c]},
     {-Sin[b], Cos[b] Sin[c], Cos[b] Cos[c]}};
