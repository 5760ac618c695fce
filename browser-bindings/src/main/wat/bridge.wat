;; What JavaScript cannot do for SQLite: be a C function pointer, and pause a statement.
;;
;; With Promise Integration, $pause returns to the event loop and goes on later. No JavaScript frame may lie between it
;; and the start of the statement, so the loop over the rows is here too.
(module
  (import "sqlite" "__indirect_function_table" (table 0 funcref))
  (import "sqlite" "sqlite3_step" (func $step (param i32) (result i32)))
  (import "sqlite" "emscripten_stack_get_current" (func $stack (result i32)))
  (import "sqlite" "_emscripten_stack_restore" (func $useStack (param i32)))
  (import "place" "first" (global $first i32))

  ;; These are Vfs.java.
  (import "vfs" "open" (func $xOpen (param i32 i32 i32 i32 i32) (result i32)))
  (import "vfs" "remove" (func $xDelete (param i32 i32 i32) (result i32)))
  (import "vfs" "access" (func $xAccess (param i32 i32 i32 i32) (result i32)))
  (import "vfs" "fullName" (func $xFullPathname (param i32 i32 i32 i32) (result i32)))
  (import "vfs" "random" (func $xRandomness (param i32 i32 i32) (result i32)))
  (import "vfs" "close" (func $xClose (param i32) (result i32)))
  (import "vfs" "read" (func $read (param i32 i32 i32 i64) (result i32)))
  (import "vfs" "write" (func $write (param i32 i32 i32 i64) (result i32)))
  (import "vfs" "truncate" (func $xTruncate (param i32 i64) (result i32)))
  (import "vfs" "sync" (func $xSync (param i32 i32) (result i32)))
  (import "vfs" "size" (func $xFileSize (param i32 i32) (result i32)))
  (import "vfs" "lock" (func $xLock (param i32 i32) (result i32)))
  (import "vfs" "mapIndex" (func $xShmMap (param i32 i32 i32 i32 i32) (result i32)))
  (import "vfs" "lockIndex" (func $xShmLock (param i32 i32 i32 i32) (result i32)))
  (import "vfs" "unmapIndex" (func $xShmUnmap (param i32 i32) (result i32)))

  ;; These are Driver.java, Functions.java and Collations.java.
  (import "driver" "stepped" (func $stepped (param $db i32) (param $code i32) (result i32)))
  (import "driver" "interrupts" (func $interrupts (param $db i32) (result i32)))
  (import "driver" "wantsPause" (func $wantsPause (param $db i32) (result i32)))
  (import "suspending" "pause" (func $pause))
  (import "functions" "call" (func $call (param $part i32) (param $context i32) (param $count i32) (param $values i32)))
  (import "collations" "compare" (func $xCompare (param i32 i32 i32 i32 i32) (result i32)))

  ;; The connection whose statement $drive is running now, or 0.
  (global $driven (mut i32) (i32.const 0))
  ;; Where the C stack stands outside $drive.
  (global $outerStack (mut i32) (i32.const 0))
  (global $chances (mut i32) (i32.const 0))

  ;; Steps until $stepped has had enough. A paused statement keeps its frames, so each has a C stack of its own.
  (func (export "drive") (param $db i32) (param $statement i32) (param $ownStack i32)
    (call $enter (local.get $db) (local.get $ownStack))
    (loop $rows
      (if (call $stepped (local.get $db) (call $step (local.get $statement)))
        (then (call $pauseNowAndThen) (br $rows))))
    (call $leave))

  (func $enter (param $db i32) (param $ownStack i32)
    (global.set $outerStack (call $stack))
    (call $useStack (local.get $ownStack))
    (global.set $driven (local.get $db)))

  (func $leave
    (global.set $driven (i32.const 0))
    (call $useStack (global.get $outerStack)))

  (func $pauseIfWanted (local $db i32) (local $ownStack i32)
    (if (local.tee $db (global.get $driven))
      (then
        (if (call $wantsPause (local.get $db))
          (then
            (local.set $ownStack (call $stack))
            (call $leave)
            (call $pause)
            (call $enter (local.get $db) (local.get $ownStack)))))))

  ;; Asking costs a look at the clock, which is too much for each row or page.
  (func $pauseNowAndThen
    (global.set $chances (i32.add (global.get $chances) (i32.const 1)))
    (if (i32.eqz (i32.and (global.get $chances) (i32.const 63))) (then (call $pauseIfWanted))))

  (func $xProgress (param $db i32) (result i32)
    (call $pauseIfWanted)
    (call $interrupts (local.get $db)))

  ;; A checkpoint, or the merge of a sort, never reaches $xProgress.
  (func $xRead (param i32 i32 i32 i64) (result i32)
    (call $pauseNowAndThen)
    (call $read (local.get 0) (local.get 1) (local.get 2) (local.get 3)))

  (func $xWrite (param i32 i32 i32 i64) (result i32)
    (call $pauseNowAndThen)
    (call $write (local.get 0) (local.get 1) (local.get 2) (local.get 3)))

  (func $xUnlock (param i32 i32) (result i32) (i32.const 0))
  ;; Asked only about a rollback journal, which one connection alone can have. SQLite's answer starts as "no".
  (func $xCheckReservedLock (param i32 i32) (result i32) (i32.const 0))
  (func $xFileControl (param i32 i32 i32) (result i32) (i32.const 12)) ;; SQLITE_NOTFOUND
  (func $xSectorSize (param i32) (result i32) (i32.const 4096))
  (func $xDeviceCharacteristics (param i32) (result i32) (i32.const 0x9000)) ;; POWERSAFE_OVERWRITE and SUBPAGE_READ
  (func $xShmBarrier (param i32))

  (func $xStep (param i32 i32 i32) (call $call (i32.const 0) (local.get 0) (local.get 1) (local.get 2)))
  (func $xFinal (param i32) (call $call (i32.const 1) (local.get 0) (i32.const 0) (i32.const 0)))
  (func $xValue (param i32) (call $call (i32.const 2) (local.get 0) (i32.const 0) (i32.const 0)))
  (func $xInverse (param i32 i32 i32) (call $call (i32.const 3) (local.get 0) (local.get 1) (local.get 2)))

  ;; Bridge.java knows this order.
  (elem (global.get $first)
    $xClose $xRead $xWrite $xTruncate $xSync $xFileSize $xLock $xUnlock $xCheckReservedLock $xFileControl $xSectorSize
    $xDeviceCharacteristics $xShmMap $xShmLock $xShmBarrier $xShmUnmap
    $xOpen $xDelete $xAccess $xFullPathname $xRandomness
    $xProgress
    $xStep $xFinal $xValue $xInverse
    $xCompare))
