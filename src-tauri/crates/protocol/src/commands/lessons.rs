//! Lessons and guardrails, and the packet that brings them to a task.

use crate::lesson::{self, Guardrail, Lesson};

commands! {
    LessonsCall {
        /// List the lessons, newest first.
        LessonList "lesson.list" (lesson::ListLessons) -> Vec<Lesson>, Anyone (repeatable);
        /// File a lesson for later tasks.
        LessonFile "lesson.file" (lesson::FileLesson) -> Lesson, Anyone, tool "lesson_file" in "task";
        /// Change a lesson, retire it or bring it back.
        LessonEdit "lesson.edit" (lesson::EditLesson) -> Lesson, Owner;
        /// List the guardrails, newest first.
        GuardrailList "guardrail.list" (lesson::ListLessons) -> Vec<Guardrail>, Anyone (repeatable);
        /// Add a rule that later tasks must meet.
        GuardrailAdd "guardrail.add" (lesson::AddGuardrail) -> Guardrail, Anyone, tool "guardrail_add" in "task";
        /// Change a guardrail, retire it or bring it back.
        GuardrailEdit "guardrail.edit" (lesson::EditGuardrail) -> Guardrail, Owner;
        /// Approve or decline the command that was proposed for a guardrail.
        GuardrailAnswer "guardrail.answer" (lesson::AnswerGuardrail) -> Guardrail, Owner;
        /// Read a task with its guardrails and lessons.
        TaskContext "task.context" (lesson::GetPacket) -> lesson::Packet, Anyone (repeatable);
    }
}
