"""Operations on a whole class: grading, publishing, exporting and dropping students."""
