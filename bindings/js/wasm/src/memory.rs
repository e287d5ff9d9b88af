//! The standard allocator asks for more memory 64 KB at a time, and each request can make the browser collect its
//! garbage. This one makes it take a quarter more each time.

#![allow(unsafe_code, reason = "an allocator is unsafe to implement; this one only passes its calls on")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::hint::black_box;

const PAGE_BYTES: usize = 1 << 16;

struct GrowingInSteps;

#[global_allocator]
static ALLOCATOR: GrowingInSteps = GrowingInSteps;

#[inline(always)]
fn growing(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let (pages, block) = (memory_size::<0>(), allocate());
    if memory_size::<0>() > pages {
        leave_room(pages / 4 * PAGE_BYTES);
    }
    block
}

#[cold]
fn leave_room(bytes: usize) {
    let Ok(layout) = Layout::array::<u8>(bytes + 1) else { return };
    let spare = black_box(unsafe { System.alloc(layout) });
    if !spare.is_null() {
        unsafe { System.dealloc(spare, layout) };
    }
}

unsafe impl GlobalAlloc for GrowingInSteps {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        growing(|| unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        growing(|| unsafe { System.realloc(block, layout, size) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
