//! Results of functions of a field's value, kept for the length of a block.

use std::any::{Any, TypeId};
use std::cell::OnceCell;

/// What tells one function from another. Each closure and named function has a type of its own,
/// but function pointers share theirs, so they need their address too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FunctionId(TypeId, usize);

impl FunctionId {
    /// `Pointer` is the type of function pointer that `F` may be. A closure that captures anything
    /// has no id, since what it captures may differ from one call to the next.
    #[inline]
    #[allow(unsafe_code)]
    pub fn of<F, Pointer>(function: &F) -> Option<Self> {
        let kind = typeid::of::<F>();
        if size_of::<F>() != size_of::<usize>() || kind != typeid::of::<Pointer>() {
            return (size_of::<F>() == 0).then_some(Self(kind, 0));
        }
        // SAFETY: `F` is a function pointer, all of whose bytes are an address of this size.
        Some(Self(kind, unsafe { std::mem::transmute_copy(function) }))
    }
}

/// For each function, one cell for each code.
#[derive(Default)]
pub(super) struct Memos(OnceCell<Box<Memo>>);

struct Memo {
    function: FunctionId,
    cells: Box<dyn Any>,
    next: Memos,
}

impl Memos {
    #[inline]
    pub fn cells<T: 'static>(&self, function: FunctionId, codes: usize) -> &[OnceCell<T>] {
        let mut memos = self;
        loop {
            let memo = memos.0.get_or_init(|| {
                let cells: Vec<OnceCell<T>> = (0..codes).map(|_| OnceCell::new()).collect();
                Box::new(Memo {
                    function,
                    cells: Box::new(cells),
                    next: Self::default(),
                })
            });
            if memo.function == function
                && let Some(cells) = memo.cells.downcast_ref::<Vec<OnceCell<T>>>()
            {
                return cells;
            }
            memos = &memo.next;
        }
    }
}
