# An application that logs what reaches it in events.log, and runs whatever a test puts in order.tcl.
proc log {args} {
  set file [open events.log a]
  fconfigure $file -encoding utf-8
  puts $file [join $args]
  close $file
}
proc obey {} {
  after 20 obey
  if {![file exists order.tcl]} return
  source order.tcl
  update
  file delete order.tcl
}
proc dialog {} {
  toplevel .dialog
  wm title .dialog Question
  wm geometry .dialog 200x60+1200+-20
  pack [entry .dialog.answer]
  focus .dialog.answer
  bind .dialog.answer <Return> {log answer [%W get]; log place [lindex [exec xdotool search --name Question getwindowgeometry] 3]; destroy .dialog; break}
}

wm title . Probe
wm geometry . [winfo screenwidth .]x[winfo screenheight .]+0+0
. configure -background #ffffff
place [entry .field] -x 20 -y 20 -width 300 -height 30
place [label .order -text "Order 1042"] -x 20 -y 60
place [label .far -text "Far away"] -x 900 -y 600
place [frame .red -background #ff0000] -x 400 -y 200 -width 40 -height 40
place [frame .dot -background #0000ff] -x 3001 -y 1501 -width 1 -height 1
focus .field

bind all <ButtonPress> {log press %b %X %Y [expr {%s & 13}]}
bind all <ButtonRelease-1> {log release %X %Y}
bind all <B1-Motion> {log dragged %X %Y}
bind all <KeyPress> {log key %K}
bind all <KeyRelease> {log keyup %K}
bind all <Double-1> {log double}
bind .field <Return> {log field [.field get]}
bind . <F2> dialog
bind . <F3> {exit 0}
bind . <F4> {puts stderr "The ledger is corrupt."; exit 3}
obey
