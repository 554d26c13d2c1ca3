use crate::base::Result;

/// What a deferred closure may return. Any other `Result` is refused, because its error would be lost.
#[diagnostic::on_unimplemented(
    message = "a deferred closure cannot return `{Self}`",
    label = "end it with `;`, or return a `rift::Result<()>`"
)]
pub trait Deferred: Sized {
    fn into_result(self) -> Result<()> {
        Ok(())
    }
}

impl Deferred for () {}

impl<T> Deferred for Option<T> {}

impl Deferred for Result<()> {
    fn into_result(self) -> Result<()> {
        self
    }
}

/// Names `!`, which a closure that only panics returns.
pub trait Function {
    type Output;
}

impl<R> Function for fn() -> R {
    type Output = R;
}

impl Deferred for <fn() -> ! as Function>::Output {}
